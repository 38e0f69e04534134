#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "io/input_stream.hpp"

namespace binet {

/// Reads the head of a text file line by line, and then hands over the rest in blocks.
/// A view holds until the next call.
class LineReader {
 public:
  /// Throws InputError if the file is not text.
  explicit LineReader(InputStream& stream);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  [[nodiscard]] const InputStream& stream() const { return stream_; }
  [[nodiscard]] const std::string& name() const { return stream_.name(); }
  [[nodiscard]] std::size_t lines_read() const { return lines_; }

  /// The lines that come next, enough of them to judge a table by. They stay unread.
  std::string_view ahead();
  /// Counts as read all of ahead() before `rest`, which is so many lines.
  void pass_to(std::string_view rest, std::size_t lines);

  /// The next line that is not blank.
  std::optional<std::string_view> next();

  /// Whole lines, which lines_read() does not count. Empty at the end.
  std::string next_block();

  /// Names the last line that was read.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  InputStream& stream_;
  std::string buffer_;
  std::string_view unread_;
  std::size_t lines_ = 0;
  std::size_t head_bytes_ = 0;
  std::size_t blocks_ = 0;
};

/// Throws InputError if a file has more lines, blank ones included, than any table may.
void check_line_count(std::string_view source, std::size_t lines);

}  // namespace binet
