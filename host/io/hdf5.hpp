// The little of HDF5 that binet uses: arrays of numbers or of text, and text attributes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace binet {

using Shape = std::vector<std::size_t>;

/// Numbers are float, double, int32_t, uint32_t or int64_t. Groups in a name are made as needed.
/// Objects may be used from any thread; they take turns.
class Hdf5File {
 public:
  static constexpr std::string_view magic = "\x89HDF\r\n\x1a\n";
  /// Raise this with any change that an older reader would misread.
  static constexpr int format_version = 1;

  static std::string library_version();

  enum class Checksums : std::uint8_t { off, on };
  enum class Content : std::uint8_t {
    none,
    group,
    texts,
    integers,
    floats,
    doubles,
    booleans,
    other
  };
  using SlabVisitor = std::function<void(std::size_t first_row, std::span<const double> values)>;

  /// A new file of binet's, for `content` such as "data set". Failures throw std::runtime_error.
  Hdf5File(std::filesystem::path path, std::string_view content, Checksums checksums);
  /// Opens for reading a file that holds `content`. Failures throw InputError.
  Hdf5File(std::filesystem::path path, std::string_view content);
  /// Opens any HDF5 file for reading.
  explicit Hdf5File(std::filesystem::path path);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  /// A written file is whole only once this has returned.
  void close();

  void set_attribute(const std::string& name, std::string_view value,
                     const std::string& object = "/");
  void write_texts(const std::string& name, std::span<const std::string_view> texts);
  void write_texts(const std::string& name, std::span<const std::string> texts);

  template <class Number>
  void create(const std::string& name, const Shape& shape);
  /// Fills whole rows of an array, from `first_row` on.
  template <class Number>
  void write_rows(const std::string& name, std::size_t first_row, std::span<const Number> values);
  /// Without a shape, the array is a list.
  template <class Number>
  void write(const std::string& name, const std::vector<Number>& values, const Shape& shape = {}) {
    create<Number>(name, shape.empty() ? Shape{values.size()} : shape);
    write_rows<Number>(name, 0, values);
  }

  [[nodiscard]] std::string name() const { return path_.string(); }
  [[nodiscard]] std::optional<std::string> attribute(const std::string& name,
                                                     const std::string& object = "/") const;
  /// A list of strings, or of integers spelled out. Empty if it is absent or anything else.
  [[nodiscard]] std::vector<std::string> attribute_texts(const std::string& name,
                                                         const std::string& object) const;
  [[nodiscard]] bool contains(const std::string& name) const;
  [[nodiscard]] Content content(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> members(const std::string& group) const;
  [[nodiscard]] Shape shape(const std::string& name) const;
  /// Of an array that must have one dimension.
  [[nodiscard]] std::size_t length(const std::string& name) const;

  // These refuse an array that the file does not really hold, before they allocate for it.
  [[nodiscard]] std::vector<std::string> read_texts(const std::string& name) const;
  template <class Number>
  [[nodiscard]] std::vector<Number> read(const std::string& name) const;
  /// Passes on an array of numbers a few rows at a time, in order.
  void read_slabs(const std::string& name, const SlabVisitor& visit) const;

  /// Throws an InputError that calls the file damaged, and says `what` is wrong.
  void require(bool holds, std::string_view what) const;

 private:
  class Handle;

  /// Returns a result of the library's, unless it is an error.
  [[nodiscard]] std::int64_t checked(std::int64_t result) const;
  void check(std::int64_t result) const;
  [[noreturn]] void fail(std::string_view cause) const;
  [[nodiscard]] Handle text_type(std::size_t bytes) const;
  [[nodiscard]] Handle create_array(const std::string& name, std::int64_t type,
                                    const Shape& shape) const;
  [[nodiscard]] Handle open_array(const std::string& name) const;
  /// As open_array, if all of its values are in the file and can be inflated.
  [[nodiscard]] Handle open_stored(const std::string& name) const;
  /// The dataspaces of some rows: in the file, and in memory.
  [[nodiscard]] std::pair<Handle, Handle> select_rows(const Handle& array, const Shape& whole,
                                                      std::size_t first, std::size_t rows) const;
  /// All ones for an array without chunks.
  [[nodiscard]] Shape chunk_shape(const Handle& array, const Shape& whole) const;
  [[nodiscard]] std::size_t file_bytes() const;

  std::filesystem::path path_;
  bool reading_;
  Checksums checksums_ = Checksums::off;
  std::int64_t file_ = -1;
};

/// Throws InputError if an entry of the array `name` is empty or too long for an id.
void check_stored_ids(std::string_view source, std::string_view name,
                      std::span<const std::string> ids);

}  // namespace binet
