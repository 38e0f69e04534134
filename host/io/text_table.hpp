#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "binet/error.hpp"
#include "binet/progress.hpp"
#include "io/input_stream.hpp"
#include "io/layout.hpp"
#include "io/line_reader.hpp"

namespace binet {

/// A table of text, held whole and read row by row.
class TextTable {
 public:
  using Row = std::vector<std::string>;

  /// Of a GEO file, the platform's or the data set's table.
  explicit TextTable(InputStream& stream);
  TextTable(const TextTable&) = delete;
  TextTable& operator=(const TextTable&) = delete;

  [[nodiscard]] bool is_from_geo() const { return geo_; }
  [[nodiscard]] char delimiter() const { return layout_.dialect.delimiter; }
  [[nodiscard]] const Row& header() const { return layout_.header; }
  [[nodiscard]] char decimal_mark() const { return layout_.dialect.decimal_mark; }

  /// Calls visit(row, line) for each row that is not blank, with a cell for each column.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for (FieldReader reader(layout_.body, layout_.dialect); !reader.at_end();) {
      const std::size_t line = layout_.lines_before_body + reader.lines_read() + 1;
      check_line_count(source_, line);
      if (reader.at_blank_record()) {
        reader.skip_line();
        continue;
      }
      Row row = reader.record();
      fit(row, line);
      visit(row, line);
    }
  }

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError(fmt::format("{}, line {}: {}", source_, line, cause));
  }

 private:
  void fit(Row& row, std::size_t line) const;

  std::string source_;
  std::string text_;
  bool geo_;
  Layout layout_;
};

/// 1 if the first column is the row numbers that R and pandas save, and otherwise 0.
std::size_t first_column(const TextTable& table);

/// Says that ids come from another column than the first.
void note_id_column(std::string_view source, std::size_t column, std::string_view name,
                    Progress& progress);

}  // namespace binet
