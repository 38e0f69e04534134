#include "io/interactions.hpp"

#include <algorithm>

#include "core/wording.hpp"
#include "io/gene_pairs.hpp"

namespace binet {
namespace {

/// A node, a relation and any number of other nodes on each line. With no tab, spaces separate
/// them.
std::vector<Interaction> read_sif(InputStream& stream) {
  const std::string content = stream.read_all();
  const std::string_view text = plain_text(stream.name(), content);
  std::vector<Interaction> edges;
  const char delimiter = text.find('\t') == std::string_view::npos ? ' ' : '\t';
  for (FieldReader reader(text, {.delimiter = delimiter}); !reader.at_end();) {
    const std::vector<std::string> fields = reader.record();
    for (std::size_t i = 2; i < fields.size(); ++i) {
      if (!fields[i].empty()) edges.push_back({.a = fields[0], .b = fields[i]});
    }
  }
  return edges;
}

bool names_a_gene(const Interaction& first, std::span<const Interaction> edges,
                  std::span<const GeneSet> sets) {
  const auto named = [&](const std::string& gene) {
    return (gene.size() == first.a.size() && lowercase(gene) == lowercase(first.a)) ||
           (gene.size() == first.b.size() && lowercase(gene) == lowercase(first.b));
  };
  return std::ranges::any_of(edges,
                             [&](const auto& edge) { return named(edge.a) || named(edge.b); }) ||
         std::ranges::any_of(
             sets, [&](const auto& set) { return std::ranges::any_of(set.genes, named); });
}

}  // namespace

std::vector<Interaction> read_interactions(InputStream& stream, std::span<const GeneSet> sets) {
  const std::string name = lowercase(stream.name());
  if (name.ends_with(".sif") || name.ends_with(".sif.gz")) return read_sif(stream);
  const TextTable table(stream);
  const TextTable::Row& header = table.header();
  const PairColumns columns = gene_pair_columns(table);
  std::vector<Interaction> edges;
  table.for_each_row([&](TextTable::Row& row, std::size_t /*line*/) {
    if (is_missing(row[columns.a]) || is_missing(row[columns.b])) return;
    edges.push_back({.a = std::move(row[columns.a]), .b = std::move(row[columns.b])});
  });
  const Interaction first{.a = header[columns.a], .b = header[columns.b]};
  if (!is_missing(first.a) && !is_missing(first.b) && names_a_gene(first, edges, sets))
    edges.push_back(first);
  return edges;
}

}  // namespace binet
