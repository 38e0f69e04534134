#include "io/side_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <map>
#include <optional>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/text_table.hpp"

namespace binet {
namespace {

using Row = TextTable::Row;

/// R and pandas save row numbers as an unnamed first column.
std::size_t first_column(const TextTable& table) {
  if (!table.header()[0].empty() || table.header().size() < 3) return 0;
  bool numbered = true;
  std::optional<double> last;
  table.for_each_row([&](const Row& row, std::size_t /*line*/) {
    const std::optional<double> number = parse_number(row[0]);
    numbered = numbered && number && (last ? *number == *last + 1 : *number <= 1);
    last = number;
  });
  return numbered ? 1 : 0;
}

/// The column with the earliest of these names, whatever its case and punctuation.
std::optional<std::size_t> column_named(const Row& header,
                                        std::initializer_list<std::string_view> names) {
  const auto plain = [](const std::string& name) {
    std::string letters = lowercase(name);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '.' || c == '#'; });
    return letters;
  };
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(header, name, plain);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

std::size_t id_column(const TextTable& table, const KnownIds& known, std::string_view source,
                      Progress& progress) {
  std::vector<KnownIds> found(table.header().size());
  table.for_each_row([&](const Row& row, std::size_t /*line*/) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (const auto id = known.find(row[column]); id != known.end()) found[column].insert(*id);
    }
  });
  const std::size_t first = first_column(table);
  const std::size_t best = std::ranges::max_element(found, {}, &KnownIds::size) - found.begin();
  if (found[best].size() <= 2 * found[first].size()) return first;
  progress.note(fmt::format("{}: taking the ids from column {} ({})", source, best + 1,
                            shown(table.header()[best])));
  return best;
}

/// The first of "A /// B", or nothing.
std::string_view first_gene(std::string_view cell) {
  cell = cell.substr(0, cell.find("///"));
  while (cell.ends_with(' ')) cell.remove_suffix(1);
  return cell == "---" || is_missing(cell) ? std::string_view() : cell;
}

}  // namespace

Clinical read_clinical(InputStream& stream, const KnownIds& samples, Progress& progress) {
  const TextTable table(stream);
  const std::size_t ids = id_column(table, samples, stream.name(), progress);
  Clinical clinical;
  std::vector<std::size_t> sources;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (column == ids || name.empty()) continue;
    sources.push_back(column);
    if (std::ranges::count(table.header(), name) > 1) {
      throw InputError(
          fmt::format("{}: two columns are named {}; rename one", stream.name(), shown(name)));
    }
    clinical.columns.push_back({.name = name, .cells = {}});
  }
  std::map<std::string, std::size_t> lines;
  table.for_each_row([&](Row& row, std::size_t line) {
    if (row[ids].empty()) table.fail(line, "the row has no sample id. Name it or remove it");
    if (const auto [known, fresh] = lines.emplace(row[ids], line); !fresh) {
      table.fail(line, fmt::format("sample {} is also on line {}; keep one row for it",
                                   shown(row[ids]), known->second));
    }
    clinical.samples.push_back(row[ids]);
    for (std::size_t column = 0; column < clinical.columns.size(); ++column) {
      std::string& cell = row[sources[column]];
      if (is_missing(cell)) cell.clear();
      if (table.decimal_mark() == ',' && parse_number(cell, ','))
        std::ranges::replace(cell, ',', '.');
      clinical.columns[column].cells.push_back(std::move(cell));
    }
  });
  return clinical;
}

std::vector<SamplePair> read_pairs(InputStream& stream) {
  const TextTable table(stream);
  const Row& header = table.header();
  // Columns that are named for the tissues may stand anywhere.
  const std::optional<std::size_t> x = column_named(header, {"tumor", "tumour"});
  const std::optional<std::size_t> y = column_named(header, {"stroma", "normal"});
  const std::size_t tumor = x && y ? *x : first_column(table);
  const std::size_t stroma = x && y ? *y : tumor + 1;

  std::vector<SamplePair> pairs = {{.tumor = header[tumor], .stroma = header[stroma]}};
  table.for_each_row([&](const Row& row, std::size_t /*line*/) {
    if (is_missing(row[tumor]) || is_missing(row[stroma])) return;
    pairs.push_back({.tumor = row[tumor], .stroma = row[stroma]});
  });
  return pairs;
}

Annotation::Annotation(InputStream& stream, const KnownIds& rows, Progress& progress)
    : source_(stream.name()) {
  const TextTable table(stream);
  const std::size_t ids = id_column(table, rows, stream.name(), progress);
  Row others = table.header();
  others[ids].clear();
  const std::size_t symbols =
      column_named(others, {"genesymbol", "symbol", "hugosymbol", "hgncsymbol", "gene", "genename"})
          .value_or(ids + 1 < others.size() ? ids + 1 : 0);
  const auto add = [&](const Row& row, std::size_t line) {
    const std::string_view gene = first_gene(row[symbols]);
    if (gene.size() > max_id_bytes) {
      table.fail(line, fmt::format("a gene's name may have at most {} bytes", max_id_bytes));
    }
    if (!gene.empty()) entries_.push_back({.id = row[ids], .gene = std::string(gene)});
  };
  add(table.header(), 1);  // there may be no header, and a real one matches no row
  table.for_each_row(add);
  std::ranges::sort(entries_);
}

void Annotation::apply(Expression& expression) const {
  expression.genes.clear();
  for (const std::string& id : expression.rows) {
    // Of an id's several lines, the least gene wins, whatever their order.
    const auto entry = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    expression.genes.push_back(entry != entries_.end() && entry->id == id ? entry->gene : "");
  }
  if (!std::ranges::all_of(expression.genes, &std::string::empty)) return;
  throw InputError(fmt::format(
      "{} gives a gene for no row of {}, whose ids are {}. Its first column must hold those ids",
      source_, expression.source, examples(expression.rows, 3)));
}

}  // namespace binet
