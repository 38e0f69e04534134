#include "io/gene_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/numbers.hpp"
#include "core/wording.hpp"

namespace binet {

PairColumns gene_pair_columns(const TextTable& table) {
  constexpr std::array<std::array<std::string_view, 2>, 8> usual_names = {{{"gene_a", "gene_b"},
                                                                           {"gene1", "gene2"},
                                                                           {"source", "target"},
                                                                           {"from", "to"},
                                                                           {"regulator", "target"},
                                                                           {"tf", "target"},
                                                                           {"protein1", "protein2"},
                                                                           {"node1", "node2"}}};
  const TextTable::Row& header = table.header();
  const auto place = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(header, name, lowercase) - header.begin();
  };
  for (const auto& [a, b] : usual_names) {
    if (std::max(place(a), place(b)) < header.size()) return {place(a), place(b)};
  }

  // R and pandas save row numbers, in any order once sorted, as an unnamed first column.
  const std::size_t first =
      header.size() > 2 && (header[0].empty() || place("id") == 0 || place("index") == 0) ? 1 : 0;
  constexpr std::size_t few_kinds = 3;
  constexpr std::size_t many_genes = 20;
  std::set<std::string> seconds;
  std::set<std::string> thirds;
  std::size_t last_line = 0;
  table.for_each_row([&](const TextTable::Row& row, std::size_t line) {
    for (const std::size_t column : {first, first + 1}) {
      const double number = parse_number(row[column], table.decimal_mark()).value_or(0);
      if (number != std::floor(number))
        table.fail(line, fmt::format("{} is a score, not a gene. Put the two genes first",
                                     shown(row[column])));
    }
    if (seconds.size() > few_kinds || first + 2 == row.size()) return;
    seconds.insert(row[first + 1]);
    if (!parse_number(row[first + 2], table.decimal_mark())) thirds.insert(row[first + 2]);
    last_line = line;
  });
  if (seconds.size() <= few_kinds && thirds.size() >= many_genes) {
    table.fail(last_line, fmt::format("{} looks like the kind of an edge, not a gene. Put the two "
                                      "genes first, or name their columns source and target",
                                      shown(*seconds.begin())));
  }
  return {first, first + 1};
}

}  // namespace binet
