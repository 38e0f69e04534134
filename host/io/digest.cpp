#include "io/digest.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

#include "binet/error.hpp"
#include "io/run_record.hpp"

namespace binet {
namespace {

std::string hexadecimal(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string files_digest(const std::filesystem::path& folder, const std::set<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    if (name != record_name) list += name + path_digest(folder / name);
  }
  return text_digest(list);
}

}  // namespace

std::string text_digest(std::string_view text) {
  return hexadecimal(XXH3_128bits(text.data(), text.size()));
}

std::string path_digest(const std::filesystem::path& path) {
  if (std::filesystem::is_directory(path)) {
    const std::vector<std::string> names = files_of_result(path);
    return files_digest(path, {names.begin(), names.end()});
  }
  std::ifstream file(path, std::ios::binary);
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::string block(std::size_t{128} << 10, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    XXH3_128bits_update(&state, block.data(), file.gcount());
  if (!file.eof()) {
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return hexadecimal(XXH3_128bits_digest(&state));
}

const std::string& program_digest() {
  static const std::string digest = path_digest("/proc/self/exe");
  return digest;
}

std::string fresh_folder_digest(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.insert(entry.path().filename().string());
  return files_digest(folder, names);
}

}  // namespace binet
