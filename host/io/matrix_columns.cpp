#include "io/matrix_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/symbols.hpp"
#include "io/text_table.hpp"
#include "prepare/clinical.hpp"

namespace binet {
namespace {

/// What the first rows hold in one column.
struct ColumnCensus {
  std::size_t numbers = 0;
  std::size_t fractions = 0;
  std::size_t words = 0;

  [[nodiscard]] bool is_text() const { return words > 0 && numbers == 0; }
};

/// Not Inf, #DIV/0!, <0.1 or 1,234.5: those are a sample's bad values, which must not hide it.
bool is_word(std::string_view cell) {
  if (is_missing(cell) || is_infinite(cell) || cell[0] == '#') return false;
  return std::ranges::any_of(lowercase(cell),
                             [](char c) { return c >= 'a' && c <= 'z' && c != 'e'; });
}

/// Calls visit(column, cell) for the cells of the first rows.
template <class Visit>
void visit_first_rows(const Layout& layout, const Visit& visit) {
  constexpr std::size_t rows = 64;
  FieldReader reader(layout.body, layout.dialect);
  for (std::size_t column = 0; !reader.at_end() && reader.lines_read() < rows;) {
    const std::string_view cell = reader.field();
    if (column < layout.header.size()) visit(column, cell);
    column = reader.record_ended() ? 0 : column + 1;
  }
}

std::vector<ColumnCensus> survey_columns(const Layout& layout) {
  std::vector<ColumnCensus> columns(layout.header.size());
  visit_first_rows(layout, [&](std::size_t column, std::string_view cell) {
    const std::optional<double> number = parse_number(cell, layout.dialect.decimal_mark);
    columns[column].numbers += number ? 1 : 0;
    columns[column].fractions += number && *number != std::floor(*number) ? 1 : 0;
    columns[column].words += !number && is_word(cell) ? 1 : 0;
  });
  return columns;
}

void refuse_thousands(std::string_view source, const Layout& layout,
                      const std::vector<ColumnRole>& roles) {
  ThousandsCheck check(layout.dialect.decimal_mark);
  visit_first_rows(layout, [&](std::size_t column, std::string_view cell) {
    if (roles[column] == ColumnRole::value) check.count(cell);
  });
  if (const std::optional<std::string> doubt = check.doubt())
    throw InputError(fmt::format("{}: {}", source, *doubt));
}

bool names_entrez_ids(std::string_view plain) {
  return plain == "entrezgeneid" || plain == "entrezid" || plain == "entrez" ||
         plain == "entrezgene";
}

/// As cBioPortal, featureCounts, GISTIC, GDC and Cluster 3.0 name what they put beside the ids.
bool describes_rows(const std::string& name, bool has_chromosomes) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"description", "genetitle", "genetype", "genebiotype", "biotype", "chr", "chrom",
       "chromosome", "strand", "length", "genelength", "locusid", "cytoband", "gweight"});
  const std::string plain = plain_name(name);
  if (plain == "start" || plain == "end") return has_chromosomes;  // or they may be time points
  const bool other_ids = !name.empty() && names_ids(name) && plain != "sample";
  return other_ids || names_entrez_ids(plain) || std::ranges::find(names, plain) != names.end();
}

std::size_t find_id_column(std::string_view source, const Layout& layout,
                           const std::vector<ColumnCensus>& columns) {
  const ColumnCensus& first = columns[0];
  const std::string& name = layout.header[0];
  if (first.numbers == 0 || first.words > 0) return 0;
  // R and pandas save row numbers as an unnamed first column.
  const bool ids_follow = columns.size() > 2 && !layout.header[1].empty() &&
                          names_ids(layout.header[1]) && columns[1].fractions == 0;
  if (name.empty() && ids_follow && first.fractions == 0) return 1;
  if (names_ids(name) || names_entrez_ids(plain_name(name))) return 0;

  const std::size_t last = columns.size() - 1;
  const bool ids_last = columns[last].words > 0 && names_ids(layout.header[last]);
  if (ids_last && first.fractions > 0) return last;
  if (!ids_last && 2 * first.fractions <= first.numbers) return 0;
  throw InputError(
      fmt::format("{}, line {}, column 1: {} holds numbers, which may be values and not ids. Put "
                  "the ids in the "
                  "first column, and name it ID",
                  source, layout.header_line, shown(name)));
}

void note_roles(std::string_view source, const Layout& layout, const std::vector<ColumnRole>& roles,
                Progress& progress) {
  std::vector<std::string> skipped;
  std::vector<std::string> facts;
  for (std::size_t column = 0; column < roles.size(); ++column) {
    const std::string& name = layout.header[column];
    const ColumnRole role = roles[column];
    if (role == ColumnRole::id && column > 0) {
      note_id_column(source, column, name, progress);
    } else if (role == ColumnRole::gene) {
      progress.note(
          fmt::format("{}: taking the genes from column {} ({})", source, column + 1, shown(name)));
    } else if (role != ColumnRole::value && column > 0) {
      (role == ColumnRole::fact ? facts : skipped).push_back(name);
    }
  }
  if (!skipped.empty())
    progress.note(fmt::format("{}: not taken as samples: {}", source, examples(skipped, 10)));
  if (!facts.empty())
    progress.note(fmt::format("{}: taken as clinical columns: {}", source, examples(facts, 10)));
}

}  // namespace

std::vector<ColumnRole> find_roles(std::string_view source, const Layout& layout, bool transposed,
                                   Progress& progress) {
  const std::vector<ColumnCensus> columns = survey_columns(layout);
  const std::vector<std::string>& header = layout.header;
  const std::size_t ids = find_id_column(source, layout, columns);
  const bool has_chromosomes = column_named(header, {"chr", "chrom", "chromosome"}).has_value();
  std::vector<ColumnRole> roles(header.size(), ColumnRole::value);
  for (std::size_t column = 0; column < roles.size(); ++column) {
    const bool whole = columns[column].fractions == 0;
    if (transposed) {
      if (columns[column].is_text()) roles[column] = ColumnRole::fact;
    } else if (whole && describes_rows(header[column], has_chromosomes)) {
      roles[column] =
          names_entrez_ids(plain_name(header[column])) ? ColumnRole::spare_id : ColumnRole::skipped;
    } else if (columns[column].is_text()) {
      roles[column] = ColumnRole::words;
    }
  }
  if (ids > 0 && header[0].empty()) roles[0] = ColumnRole::skipped;
  roles[ids] = ColumnRole::id;
  const std::optional<std::size_t> genes = symbol_column(header, ids);
  // Beside Hugo_Symbol, a column named Gene_Name holds titles.
  const bool ids_are_symbols =
      symbol_column(header, header.size()) == ids && plain_name(header[ids]).ends_with("symbol");
  if (genes && !transposed && !ids_are_symbols && columns[*genes].fractions == 0 &&
      (columns[*genes].numbers == 0 || columns[*genes].words > 0)) {
    roles[*genes] = ColumnRole::gene;
  }

  const auto count = [&](ColumnRole role) { return std::ranges::count(roles, role); };
  if (count(ColumnRole::value) < std::max<std::ptrdiff_t>(1, count(ColumnRole::words))) {
    throw InputError(fmt::format(
        "{} is not a matrix: its columns hold text, not numbers. A table about samples goes with "
        "--clinical, and one about rows with --annotation",
        source));
  }
  refuse_thousands(source, layout, roles);
  note_roles(source, layout, roles, progress);
  return roles;
}

}  // namespace binet
