#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "binet/error.hpp"
#include "io/input_stream.hpp"
#include "io/layout.hpp"

namespace binet {

/// A table of text, held whole and read row by row.
class TextTable {
 public:
  using Row = std::vector<std::string>;

  explicit TextTable(InputStream& stream)
      : source_(stream.name()),
        text_(stream.read_all()),
        layout_(find_layout(source_, text_, true)) {}

  [[nodiscard]] const Row& header() const { return layout_.header; }
  [[nodiscard]] char decimal_mark() const { return layout_.dialect.decimal_mark; }

  /// Calls visit(row, line) for each row that is not blank, with a cell for each column.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    const std::size_t width = header().size();
    for (FieldReader reader(layout_.body, layout_.dialect); !reader.at_end();) {
      const std::size_t line = layout_.lines_before_body + reader.lines_read() + 1;
      Row row = reader.record();
      if (std::ranges::all_of(row, &std::string::empty)) continue;
      while (row.size() > width && row.back().empty()) row.pop_back();
      // With two columns, a lone cell can only be the first.
      if (width == 2 && row.size() == 1) row.emplace_back();
      if (row.size() != width) fail(line, ragged_row(row.size(), width));
      visit(row, line);
    }
  }

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError(fmt::format("{}, line {}: {}", source_, line, cause));
  }

 private:
  std::string source_;
  std::string text_;
  Layout layout_;
};

}  // namespace binet
