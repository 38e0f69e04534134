// Works out, from the start of a delimited file, how it was saved.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.hpp"

namespace binet {

struct Layout {
  Dialect dialect;
  std::vector<std::string> header;  ///< a name for each column, the first included
  std::size_t header_line = 0;      ///< counted from 1
  std::string_view body;            ///< what follows the header
  std::size_t lines_before_body = 0;
};

/// Without its BOM. Throws InputError if it is not text.
std::string_view plain_text(std::string_view source, std::string_view text);

/// From the first line that is not blank, and without a BOM.
std::string_view first_words(std::string_view text);

/// `text` is whole lines from the start of the file `source`. Throws InputError if it is no table.
Layout find_layout(std::string_view source, std::string_view text, bool multiline);

/// Whether a column's name says that it holds the ids of rows or of samples.
bool names_ids(std::string_view name);

/// Total, Mean and the like.
bool names_summary(std::string_view name);

/// The first tab, comma or semicolon of a line that begins with a keyword or a count; else a tab.
char delimiter_after_key(std::string_view line);

/// Weighs the numbers of a table. 1,234 may be a decimal or a thousand: it counts as a decimal only
/// beside semicolons.
class DecimalMarks {
 public:
  explicit DecimalMarks(char delimiter) : delimiter_(delimiter) {}

  void count(std::string_view cell);
  /// Whether the numbers were seen to have decimal commas.
  [[nodiscard]] bool commas_lead() const { return commas_ > points_; }
  [[nodiscard]] char mark() const {
    return commas_lead() || (delimiter_ == ';' && points_ == 0) ? ',' : '.';
  }

 private:
  char delimiter_;
  std::size_t points_ = 0;
  std::size_t commas_ = 0;
};

/// Finds numbers such as 365, 812 and 1.204, whose decimal mark may in truth part thousands.
class ThousandsCheck {
 public:
  explicit ThousandsCheck(char decimal_mark) : mark_(decimal_mark) {}

  void count(std::string_view cell);
  /// The message, if there is reason for one.
  [[nodiscard]] std::optional<std::string> doubt() const;

 private:
  char mark_;
  std::size_t numbers_ = 0;
  std::size_t hundreds_ = 0;
  bool ruled_out_ = false;
  std::string example_;
};

/// Judges by the first of `rows`, without their first `text_columns`.
char find_decimal_mark(std::string_view rows, Dialect dialect, std::size_t text_columns = 1);

/// Throws InputError if a clinical table of this shape is past the limit.
void check_table_cells(std::string_view source, std::size_t rows, std::size_t columns);

/// The message for a row of `fields` fields under a header of `columns`.
std::string ragged_row(std::size_t fields, std::size_t columns);

}  // namespace binet
