#include "io/text_table.hpp"

#include <optional>

#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/geo.hpp"

namespace binet {

TextTable::TextTable(InputStream& stream)
    : source_(stream.name()),
      text_(stream.read_all()),
      geo_(is_geo(text_)),
      layout_(geo_ ? find_geo_table(source_, text_) : find_layout(source_, text_, true)) {}

void TextTable::fit(Row& row, std::size_t line) const {
  const std::size_t width = header().size();
  while (row.size() > width && row.back().empty()) row.pop_back();
  // With two columns, a lone cell can only be the first. GEO leaves out a row's last empty cells.
  constexpr std::size_t most_left_out = 100;
  if (row.size() < width && (width == 2 || (geo_ && width - row.size() <= most_left_out)))
    row.resize(width);
  if (row.size() != width) fail(line, ragged_row(row.size(), width));
}

std::size_t first_column(const TextTable& table) {
  if (!table.header()[0].empty() || table.header().size() < 3) return 0;
  bool numbered = true;
  std::optional<double> last;
  table.for_each_row([&](const TextTable::Row& row, std::size_t /*line*/) {
    const std::optional<double> number = parse_number(row[0]);
    numbered = numbered && number && (last ? *number == *last + 1 : *number <= 1);
    last = number;
  });
  return numbered ? 1 : 0;
}

void note_id_column(std::string_view source, std::size_t column, std::string_view name,
                    Progress& progress) {
  progress.note(
      fmt::format("{}: taking the ids from column {} ({})", source, column + 1, shown(name)));
}

}  // namespace binet
