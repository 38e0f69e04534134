#include "io/side_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/layout.hpp"

namespace binet {
namespace {

using Row = std::vector<std::string>;

/// A table of text, held whole and read row by row.
class TextTable {
 public:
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

/// R and pandas save row numbers as an unnamed first column.
std::size_t id_column(const TextTable& table) {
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

std::size_t symbol_column(const Row& header, std::size_t ids) {
  static constexpr std::array<std::string_view, 6> names = {"genesymbol", "symbol", "hugosymbol",
                                                            "hgncsymbol", "gene",   "genename"};
  for (const std::string_view name : names) {
    for (std::size_t column = ids + 1; column < header.size(); ++column) {
      std::string plain = lowercase(header[column]);
      std::erase_if(plain, [](char c) { return c == ' ' || c == '_' || c == '.'; });
      if (plain == name) return column;
    }
  }
  return ids + 1;
}

/// The first of "A /// B", or nothing.
std::string_view first_gene(std::string_view cell) {
  cell = cell.substr(0, cell.find("///"));
  while (cell.ends_with(' ')) cell.remove_suffix(1);
  return cell == "---" || is_missing(cell) ? std::string_view() : cell;
}

}  // namespace

Clinical read_clinical(InputStream& stream) {
  const TextTable table(stream);
  const std::size_t ids = id_column(table);
  Clinical clinical;
  for (const std::string& name : std::span(table.header()).subspan(ids + 1)) {
    if (std::ranges::count(table.header(), name) > 1 && !name.empty()) {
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
      std::string& cell = row[ids + 1 + column];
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
  const auto column = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(header, name, lowercase) - header.begin();
  };
  const bool named = std::max(column("tumor"), column("stroma")) < header.size();
  const std::size_t tumor = named ? column("tumor") : id_column(table);
  const std::size_t stroma = named ? column("stroma") : tumor + 1;

  std::vector<SamplePair> pairs = {{.tumor = header[tumor], .stroma = header[stroma]}};
  table.for_each_row([&](const Row& row, std::size_t /*line*/) {
    if (is_missing(row[tumor]) || is_missing(row[stroma])) return;
    pairs.push_back({.tumor = row[tumor], .stroma = row[stroma]});
  });
  return pairs;
}

Annotation::Annotation(InputStream& stream) : source_(stream.name()) {
  const TextTable table(stream);
  const std::size_t ids = id_column(table);
  const std::size_t symbols = symbol_column(table.header(), ids);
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
