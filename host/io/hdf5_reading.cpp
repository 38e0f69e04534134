// The half of Hdf5File that reads. It believes no shape that the file's own size does not bear out.
#include <fmt/format.h>
#include <lzf.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory_resource>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "common/large_vector.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/hdf5_library.hpp"

namespace binet {
namespace {

/// h5py's own filter, which HDF5 lacks. A chunk is one LZF block, and its third parameter the
/// size that the chunk is likely to have.
std::size_t inflate_lzf(unsigned flags, std::size_t count, const unsigned* parameters,
                        std::size_t bytes, std::size_t* capacity, void** buffer) {
  constexpr std::size_t greatest_ratio = 100;
  if ((flags & H5Z_FLAG_REVERSE) == 0 || bytes == 0) return 0;
  const std::size_t most = std::min<std::size_t>(greatest_ratio * bytes, UINT32_MAX);
  for (std::size_t room = std::max<std::size_t>(bytes, count > 2 ? parameters[2] : 0);
       room <= UINT32_MAX; room *= 2) {
    void* out = H5allocate_memory(room, false);
    if (out == nullptr) return 0;
    if (const std::size_t size = lzf_decompress(*buffer, bytes, out, room); size > 0) {
      H5free_memory(std::exchange(*buffer, out));
      *capacity = room;
      return size;
    }
    const bool too_small = errno == E2BIG;
    H5free_memory(out);
    if (!too_small || room > most) break;
  }
  return 0;
}

/// Holds the strings of one read, up to the limit for text.
struct TextArena {
  std::pmr::monotonic_buffer_resource memory;
  std::size_t left = max_text_bytes;

  static void* allocate(std::size_t bytes, void* self) {
    auto& arena = *static_cast<TextArena*>(self);
    if (bytes > arena.left) return nullptr;
    arena.left -= bytes;
    return arena.memory.allocate(std::max<std::size_t>(bytes, 1), 1);
  }
};

std::vector<std::string> fixed_texts(std::string_view cells, std::size_t width) {
  std::vector<std::string> texts;
  for (; !cells.empty(); cells.remove_prefix(width))
    texts.emplace_back(cells.substr(0, std::min(width, cells.substr(0, width).find('\0'))));
  return texts;
}

std::vector<std::string> pointed_texts(const std::vector<char*>& pointers) {
  std::vector<std::string> texts(pointers.size());
  std::ranges::transform(pointers, texts.begin(),
                         [](const char* text) { return text == nullptr ? "" : text; });
  return texts;
}

}  // namespace

Hdf5File::Hdf5File(std::filesystem::path path) : path_(std::move(path)), reading_(true) {
  const auto lock = enter_library();
  const H5Z_class2_t lzf = {.version = H5Z_CLASS_T_VERS,
                            .id = 32000,
                            .encoder_present = 0,
                            .decoder_present = 1,
                            .name = "lzf",
                            .can_apply = nullptr,
                            .set_local = nullptr,
                            .filter = inflate_lzf};
  check(H5Zregister(&lzf));
  check(H5PLset_loading_state(0));  // a plugin would bring a second copy of the library
  const Handle access(*this, H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  file_ = checked(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access));
}

Hdf5File::Hdf5File(std::filesystem::path path, std::string_view content)
    : Hdf5File(std::move(path)) {
  if (attribute("format") != fmt::format("binet {}", content)) {
    throw InputError(fmt::format("{} is an HDF5 file, but not a binet {}", name(), content));
  }
  const std::string version = attribute("format_version").value_or("?");
  if (parse_number(version).value_or(HUGE_VAL) > format_version) {
    throw InputError(
        fmt::format("{} has format version {}, and this binet reads up to {}; upgrade it", name(),
                    version, format_version));
  }
}

std::optional<std::string> Hdf5File::attribute(const std::string& name,
                                               const std::string& object) const {
  std::vector<std::string> texts = attribute_texts(name, object);
  if (texts.size() != 1) return std::nullopt;
  return std::move(texts[0]);
}

std::vector<std::string> Hdf5File::attribute_texts(const std::string& name,
                                                   const std::string& object) const {
  const auto lock = enter_library();
  if (checked(H5Aexists_by_name(file_, object.c_str(), name.c_str(), H5P_DEFAULT)) == 0) return {};
  const Handle attribute(
      *this, H5Aopen_by_name(file_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  const Handle type(*this, H5Aget_type(attribute));
  const Handle space(*this, H5Aget_space(attribute));
  const std::size_t count = checked(H5Sget_simple_extent_npoints(space));
  const std::size_t width = H5Tget_size(type);
  if (count == 0) return {};
  require(width > 0 && element_count(Shape{count, width}) <= file_bytes(),
          "an attribute is larger than the file");
  std::vector<std::string> texts;
  if (H5Tget_class(type) == H5T_INTEGER) {
    std::vector<std::int64_t> numbers(count);
    check(H5Aread(attribute, H5T_NATIVE_INT64, numbers.data()));
    for (const std::int64_t number : numbers) texts.push_back(fmt::to_string(number));
  } else if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    check(H5Aread(attribute, type, static_cast<void*>(pointers.data())));
    texts = pointed_texts(pointers);
    for (char* pointer : pointers) H5free_memory(pointer);
  } else if (H5Tget_class(type) == H5T_STRING) {
    std::string cells(count * width, '\0');
    check(H5Aread(attribute, type, cells.data()));
    texts = fixed_texts(cells, width);
  }
  return texts;
}

bool Hdf5File::contains(const std::string& name) const {
  const auto lock = enter_library();
  // The library takes a missing group on the way for an error.
  const std::size_t slash = name.rfind('/');
  if (slash != std::string::npos && content(name.substr(0, slash)) != Content::group) return false;
  return !name.empty() && checked(H5Lexists(file_, name.c_str(), H5P_DEFAULT)) > 0;
}

Hdf5File::Content Hdf5File::content(const std::string& name) const {
  const auto lock = enter_library();
  if (name.size() > max_id_bytes || !contains(name)) return Content::none;
  const Handle object(*this, H5Oopen(file_, name.c_str(), H5P_DEFAULT));
  if (H5Iget_type(object) == H5I_GROUP) return Content::group;
  if (H5Iget_type(object) != H5I_DATASET) return Content::other;
  const Handle type(*this, H5Dget_type(object));
  switch (H5Tget_class(type)) {
    case H5T_STRING:
      return Content::texts;
    case H5T_INTEGER:
      return Content::integers;
    case H5T_FLOAT:
      return H5Tget_size(type) <= sizeof(float) ? Content::floats : Content::doubles;
    case H5T_ENUM:
      return H5Tget_nmembers(type) == 2 ? Content::booleans : Content::other;
    default:
      return Content::other;
  }
}

std::vector<std::string> Hdf5File::members(const std::string& group) const {
  const auto lock = enter_library();
  std::vector<std::string> names;
  check(H5Literate_by_name(
      file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr,
      [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* out) {
        static_cast<std::vector<std::string>*>(out)->emplace_back(name);
        return 0;
      },
      &names, H5P_DEFAULT));
  return names;
}

Shape Hdf5File::shape(const std::string& name) const {
  const auto lock = enter_library();
  const Handle space(*this, H5Dget_space(open_array(name)));
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  return {extents.begin(), extents.end()};
}

std::size_t Hdf5File::length(const std::string& name) const {
  const Shape extents = shape(name);
  require(extents.size() == 1, name + " is not a list");
  return extents[0];
}

std::vector<std::string> Hdf5File::read_texts(const std::string& name) const {
  const auto lock = enter_library();
  const Handle array = open_stored(name);
  const Handle type(*this, H5Dget_type(array));
  require(H5Tget_class(type) == H5T_STRING, name + " does not hold text");
  const std::size_t count = element_count(shape(name));
  if (count == 0) return {};
  if (H5Tis_variable_str(type) > 0) {
    TextArena arena;
    const Handle transfer(*this, H5Pcreate(H5P_DATASET_XFER));
    check(H5Pset_vlen_mem_manager(
        transfer, TextArena::allocate, &arena, [](void*, void*) {}, nullptr));
    std::vector<char*> pointers(count);
    check(H5Dread(array, type, H5S_ALL, H5S_ALL, transfer, static_cast<void*>(pointers.data())));
    return pointed_texts(pointers);
  }
  const std::size_t width = H5Tget_size(type);
  std::string cells(width * count, '\0');
  check(H5Dread(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.data()));
  return fixed_texts(cells, width);
}

template <class Number>
std::vector<Number> Hdf5File::read(const std::string& name) const {
  const auto lock = enter_library();
  const Handle array = open_stored(name);
  std::vector<Number> values = large_vector<Number>(element_count(shape(name)));
  if (!values.empty())
    check(H5Dread(array, native_type<Number>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

void Hdf5File::read_slabs(const std::string& name, const SlabVisitor& visit) const {
  const auto lock = enter_library();
  const Shape whole = shape(name);
  if (whole.empty() || element_count(whole) == 0) return;
  const Handle array = open_stored(name);
  const std::size_t width = element_count(std::span(whole).subspan(1));
  // Whole chunks, so that none is inflated twice; and rows enough to fill a cache line when turned.
  const std::size_t chunk = chunk_shape(array, whole)[0];
  const std::size_t least = std::max<std::size_t>(16, (std::size_t{1} << 18) / width);
  const std::size_t step = std::min(whole[0], (least + chunk - 1) / chunk * chunk);
  std::vector<double> slab = large_vector<double>(step * width);
  for (std::size_t first = 0; first < whole[0]; first += step) {
    slab.resize(std::min(step, whole[0] - first) * width);
    const auto [stored, held] = select_rows(array, whole, first, slab.size() / width);
    check(H5Dread(array, H5T_NATIVE_DOUBLE, held, stored, H5P_DEFAULT, slab.data()));
    // Or the visitor's threads could take up the reading of another file while this one is locked.
    tbb::this_task_arena::isolate([&] { visit(first, slab); });
  }
}

void Hdf5File::require(bool holds, std::string_view what) const {
  if (!holds) throw InputError(fmt::format("{} is damaged: {}", name(), what));
}

std::size_t Hdf5File::file_bytes() const {
  hsize_t bytes = 0;
  check(H5Fget_filesize(file_, &bytes));
  return bytes;
}

Shape Hdf5File::chunk_shape(const Handle& array, const Shape& whole) const {
  const Handle creation(*this, H5Dget_create_plist(array));
  std::vector<hsize_t> extents(whole.size(), 1);
  if (H5Pget_layout(creation) == H5D_CHUNKED)
    check(H5Pget_chunk(creation, static_cast<int>(extents.size()), extents.data()));
  require(std::ranges::count(extents, 0) == 0, "an array has empty chunks");
  return {extents.begin(), extents.end()};
}

Hdf5File::Handle Hdf5File::open_stored(const std::string& name) const {
  constexpr std::size_t greatest_ratio = 4096;  // gzip reaches about 1,000
  Handle array = open_array(name);
  const Shape whole = shape(name);
  if (element_count(whole) == 0) return array;
  const Handle creation(*this, H5Dget_create_plist(array));
  const int filters = static_cast<int>(checked(H5Pget_nfilters(creation)));
  for (int i = 0; i < filters; ++i) {
    std::array<char, 64> label{};
    const H5Z_filter_t filter = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr,
                                               label.size() - 1, label.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw InputError(
        fmt::format("{}: {} is compressed with filter {} {}, which binet lacks. Write it with "
                    "gzip, LZF or none",
                    this->name(), name, filter, shown(label.data())));
  }

  Shape chunks = whole;
  Shape padded = chunk_shape(array, whole);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    chunks[i] = ((whole[i] - 1) / padded[i]) + 1;
    padded[i] = element_count(Shape{chunks[i], padded[i]});
  }
  // The library would make up zeros for what was never written.
  hsize_t written = element_count(chunks);
  if (H5Pget_layout(creation) == H5D_CHUNKED)
    check(H5Dget_num_chunks(array, Handle(*this, H5Dget_space(array)), &written));
  padded.push_back(H5Tget_size(Handle(*this, H5Dget_type(array))));
  const std::size_t stored = H5Dget_storage_size(array);
  require(written == element_count(chunks) && H5Pget_external_count(creation) == 0 &&
              stored <= file_bytes() &&
              element_count(padded) / (filters > 0 ? greatest_ratio : 1) <= stored,
          name + " declares more values than the file holds");
  return array;
}

void check_stored_ids(std::string_view source, std::string_view name,
                      std::span<const std::string> ids) {
  const auto bad = std::ranges::find_if(
      ids, [](const std::string& id) { return id.empty() || id.size() > max_id_bytes; });
  if (bad == ids.end()) return;
  throw InputError(fmt::format("{}: entry {} of {} is no id: an id is text of 1 to {} bytes",
                               source, bad - ids.begin() + 1, name, max_id_bytes));
}

template std::vector<float> Hdf5File::read(const std::string&) const;
template std::vector<double> Hdf5File::read(const std::string&) const;
template std::vector<std::int32_t> Hdf5File::read(const std::string&) const;
template std::vector<std::uint32_t> Hdf5File::read(const std::string&) const;
template std::vector<std::int64_t> Hdf5File::read(const std::string&) const;

}  // namespace binet
