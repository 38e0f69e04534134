// Splits delimited text into records and fields.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "binet/limits.hpp"

namespace binet {

/// A transposed matrix has a field for each row, and may have some that describe its samples.
inline constexpr std::size_t max_fields = max_rows + 1'000;

struct Dialect {
  char delimiter = '\t';  ///< a space stands for any run of spaces
  char decimal_mark = '.';
  bool multiline = false;  ///< whether a quoted field may hold line breaks
};

/// Whether a cell is one of the usual spellings of "no value".
bool is_missing(std::string_view cell);

/// Inf, -inf, Infinity and the like.
bool is_infinite(std::string_view cell);

/// Whether text holds nothing but separators, quotes and line ends.
bool is_blank(std::string_view text);

/// Whether text begins with `key`, which is in lower case: in any case, and perhaps in quotes.
bool starts_with_key(std::string_view text, std::string_view key);

/// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Lines end in LF, CRLF or CR. Spaces around a field are dropped. A field loses its quotes only if
/// they enclose all of it, and within them "" or R's \" is one quote.
class FieldReader {
 public:
  FieldReader(std::string_view text, Dialect dialect)
      : at_(text.data()), end_(text.data() + text.size()), dialect_(dialect) {}

  [[nodiscard]] bool at_end() const { return at_ == end_; }
  /// Whether the last field read was the last of its record.
  [[nodiscard]] bool record_ended() const { return record_ended_; }
  [[nodiscard]] std::size_t lines_read() const { return lines_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  /// The view holds until the next call.
  std::string_view field();
  /// Fields past max_fields are dropped, but for one that shows the excess.
  std::vector<std::string> record();
  /// Reads a record, and counts its fields.
  std::size_t count_fields();

  /// Whether the next record has only empty fields.
  [[nodiscard]] bool at_blank_record() const;
  void skip_line();

  /// Reads plain finite numbers that a delimiter follows, up to `count` of them, and returns how
  /// many. Whatever else comes is left for field().
  std::size_t numbers(double* out, std::size_t count);

 private:
  [[nodiscard]] bool ends_field(const char* at) const {
    return at == end_ || *at == dialect_.delimiter || *at == '\n' || *at == '\r';
  }
  [[nodiscard]] const char* after_spaces(const char* at) const;
  [[nodiscard]] const char* field_end(const char* at) const;
  bool unquote();
  void pass_separator();

  const char* at_;
  const char* end_;
  Dialect dialect_;
  bool record_ended_ = true;
  std::size_t lines_ = 0;
  std::string unquoted_;
};

}  // namespace binet
