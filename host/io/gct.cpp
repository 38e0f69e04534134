#include "io/gct.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

/// The second line of the file.
struct GctCounts {
  std::size_t rows = 0;
  std::size_t samples = 0;
  std::size_t row_facts = 1;  ///< version 1.2 has a description
  std::size_t sample_facts = 0;
};

std::string_view next_gct_line(LineReader& lines) {
  const std::optional<std::string_view> line = lines.next();
  if (!line) lines.fail("the GCT file is cut off before its first row. Copy it again");
  return *line;
}

GctCounts read_gct_counts(LineReader& lines) {
  std::string line(next_gct_line(lines));
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == ',' || c == ';'; }, ' ');
  std::vector<std::size_t> counts;
  bool valid = true;
  for (const std::string& field : FieldReader(line, {.delimiter = ' '}).record()) {
    if (field.empty()) continue;
    std::uint32_t count = 0;
    const auto [stop, error] = std::from_chars(field.data(), field.data() + field.size(), count);
    valid = valid && error == std::errc() && stop == field.data() + field.size();
    counts.push_back(count);
  }
  if (!valid || (counts.size() != 2 && counts.size() != 4))
    lines.fail(
        "GCT has the counts of its rows and samples here, and in version 1.3 those of their "
        "metadata");
  check_matrix_limits(lines.name(), counts[0], counts[1]);
  if (counts.size() == 2) return {.rows = counts[0], .samples = counts[1]};
  check_table_cells(lines.name(), std::max<std::size_t>(counts[1], 1), counts[3]);
  return {
      .rows = counts[0], .samples = counts[1], .row_facts = counts[2], .sample_facts = counts[3]};
}

Clinical read_gct_facts(LineReader& lines, const MatrixTable& table, const GctCounts& counts) {
  const std::size_t first = 1 + counts.row_facts;
  Clinical clinical;
  std::set<std::string> names;
  while (clinical.columns.size() < counts.sample_facts) {
    std::vector<std::string> fields = FieldReader(next_gct_line(lines), table.dialect).record();
    while (fields.size() > table.header.size() && fields.back().empty()) fields.pop_back();
    if (fields.size() != table.header.size())
      lines.fail(ragged_row(fields.size(), table.header.size()));
    if (!names.insert(fields[0]).second)
      lines.fail(fmt::format("two rows of metadata are named {}; rename one", shown(fields[0])));
    Clinical::Column& column = clinical.columns.emplace_back();
    column.name = fields[0];
    for (std::string& cell : std::span(fields).subspan(first)) {
      if (is_missing(cell) || parse_number(cell) == -666) cell.clear();
      column.cells.push_back(std::move(cell));
    }
  }
  if (!clinical.columns.empty())
    clinical.samples.assign(table.header.begin() + first, table.header.end());
  return clinical;
}

/// GTEx has Ensembl ids, and symbols as their descriptions. Elsewhere a description is prose.
std::optional<std::size_t> gct_gene_column(const MatrixTable& table, const GctCounts& counts,
                                           std::string_view rows) {
  const std::span<const std::string> names = std::span(table.header).first(1 + counts.row_facts);
  if (const std::optional<std::size_t> named = symbol_column(names, 0)) return named;
  const bool described = names.size() > 1 && lowercase(names[1]) == "description";
  if (described && FieldReader(rows, table.dialect).field().starts_with("ENS")) return 1;
  return std::nullopt;
}

}  // namespace

bool is_gct(std::string_view start) {
  start = first_words(start);
  const std::string_view line = take_line(start);
  const std::size_t version = std::string_view("#1.2").size() + (line.starts_with('"') ? 1 : 0);
  return (starts_with_key(line, "#1.2") || starts_with_key(line, "#1.3")) &&
         is_blank(line.substr(version));
}

Expression read_gct(LineReader& lines, MatrixAllowance& allowance, Progress& progress) {
  next_gct_line(lines);
  const GctCounts counts = read_gct_counts(lines);
  const std::size_t counts_line = lines.lines_read();
  const auto require_count = [&](std::size_t declared, std::size_t found, std::string_view noun) {
    if (declared == found) return;
    throw InputError(fmt::format(
        "{}, line {}: the file declares {}, but has {}. {}", lines.name(), counts_line,
        counted(declared, noun), grouped(found),
        found < declared ? "It may be cut off; if not, correct the count" : "Correct the count"));
  };

  const std::string_view names = next_gct_line(lines);
  MatrixTable table;
  table.dialect.delimiter = delimiter_after_key(names);
  table.header = FieldReader(names, table.dialect).record();
  table.header_line = lines.lines_read();
  while (table.header.size() > 1 && table.header.back().empty()) table.header.pop_back();
  const std::size_t first = 1 + counts.row_facts;
  if (table.header.size() <= first) lines.fail("the header names no sample");
  require_count(counts.samples, table.header.size() - first, "sample");
  Clinical clinical = read_gct_facts(lines, table, counts);

  table.dialect.decimal_mark = find_decimal_mark(lines.ahead(), table.dialect, first);
  table.roles.assign(first, ColumnRole::skipped);
  table.roles.resize(table.header.size(), ColumnRole::value);
  table.roles[0] = ColumnRole::id;
  if (const auto genes = gct_gene_column(table, counts, lines.ahead()))
    table.roles[*genes] = ColumnRole::gene;
  Expression matrix = read_table_rows(lines, table, allowance, progress);
  require_count(counts.rows, matrix.rows.size(), "row");
  matrix.clinical = std::move(clinical);
  return matrix;
}

}  // namespace binet
