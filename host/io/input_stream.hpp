#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace binet {

/// What run.json records of an input. A gzip file counts as its content.
struct InputRecord {
  std::string path;
  std::uint64_t bytes = 0;
  std::string xxh128;
};

/// A plain or gzip file, or a pipe, read once from its start. Every failure is an InputError.
class InputStream {
 public:
  explicit InputStream(const std::filesystem::path& path);
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;
  ~InputStream();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The first bytes, which stay unread. Both are for a stream that nothing has been taken from.
  std::string_view start();
  bool starts_with(std::string_view magic) { return start().starts_with(magic); }

  /// Whole lines, about `bytes` of them or what is left. Empty at the end.
  std::string next_lines(std::size_t bytes);

  /// For a file that is not a matrix, and so is small.
  std::string read_all();

  /// The bytes of content in all, judged from those read so far. Unknown for a pipe.
  [[nodiscard]] std::optional<double> expected_bytes() const;

  /// Reads to the end.
  InputRecord finish();

 private:
  struct Source;

  void read_more(std::size_t bytes);

  std::string name_;
  std::unique_ptr<Source> source_;
  std::optional<std::uintmax_t> file_bytes_;
  std::uint64_t bytes_read_ = 0;
  std::string pending_;
  bool ended_ = false;
};

}  // namespace binet
