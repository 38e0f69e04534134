#include <fmt/format.h>

#include <map>

#include "core/wording.hpp"
#include "report/page_json.hpp"

namespace binet {
namespace {

/// As [fold change, log10 p]. Of the genes outside the network, one stands for all that it hides.
PageJson volcano_background(const Contrast& contrast) {
  constexpr double cells = 250;
  std::vector<bool> in_network(contrast.genes.size());
  for (const std::uint32_t gene : contrast.differential) in_network[gene] = true;
  double widest = 1e-9;
  double deepest = 1e-9;
  for (const GeneTest& test : contrast.tests) {
    widest = std::fmax(widest, std::abs(test.log2_fold_change));
    if (std::isfinite(test.log10_p)) deepest = std::fmax(deepest, -test.log10_p);
  }
  std::map<std::pair<long, long>, const GeneTest*> grid;
  for (std::size_t gene = 0; gene < contrast.tests.size(); ++gene) {
    const GeneTest& test = contrast.tests[gene];
    if (in_network[gene] || !std::isfinite(test.log10_p + test.log2_fold_change)) continue;
    grid.try_emplace({std::lround(cells / 2 * test.log2_fold_change / widest),
                      std::lround(cells * test.log10_p / deepest)},
                     &test);
  }
  PageJson points = PageJson::array();
  for (const auto& [cell, test] : grid)
    points.push_back({brief(test->log2_fold_change), brief(test->log10_p)});
  return points;
}

/// The top genes, and so many more in the same order.
std::vector<std::uint32_t> shown_genes(const StoredContrast& cohort, std::size_t most) {
  std::vector<std::uint32_t> order = cohort.top_genes();
  std::vector<std::uint32_t> rest;
  for (std::uint32_t i = 0; i < cohort.network.genes.size(); ++i) {
    if (std::ranges::count(order, i) == 0) rest.push_back(i);
  }
  std::ranges::stable_sort(rest, std::greater(), [&](std::uint32_t i) {
    return std::pair(cohort.network.genes[i].hub, cohort.network.genes[i].generank);
  });
  rest.resize(std::min(rest.size(), most));
  order.insert(order.end(), rest.begin(), rest.end());
  return order;
}

PageJson contrast_json(const StoredContrast& cohort, const Contents& contents,
                       std::span<const std::uint32_t> shown) {
  PageJson genes = PageJson::array();
  for (const std::uint32_t i : shown) {
    const NetworkGene& gene = cohort.network.genes[i];
    const GeneTest& test = cohort.contrast.tests[cohort.contrast.differential[i]];
    genes.push_back({{"name", cohort.gene(i)},
                     {"change", brief(test.log2_fold_change)},
                     {"tP", brief(test.log10_p)},
                     {"degree", gene.degree},
                     {"rewiring", brief(gene.rewiring)},
                     {"shuffled", brief(gene.shuffled_mean)},
                     {"p", brief(std::log10(gene.p))},
                     {"q", brief(gene.log10_q)},
                     {"rank", brief(gene.generank)},
                     {"hub", gene.hub},
                     {"signature", gene.signature}});
  }
  const std::vector<std::uint32_t> top = cohort.top_genes();
  PageJson edges = PageJson::array();
  for (const DifferentialEdge& edge : cohort.network.edges) {
    if (std::ranges::count(top, edge.a) > 0 && std::ranges::count(top, edge.b) > 0)
      edges.push_back(
          {{"source", cohort.gene(edge.a)}, {"target", cohort.gene(edge.b)}, {"sign", edge.sign}});
  }
  PageJson pathways = PageJson::array();
  for (const ShownTerm& term : contents.pathways) {
    if (term.set == cohort.contrast.name)
      pathways.push_back(
          {{"label", term.label}, {"q", brief(term.log10_q)}, {"genes", term.genes}});
  }
  return {{"name", cohort.contrast.name},
          {"cases", cohort.contrast.groups.cases},
          {"controls", cohort.contrast.groups.controls},
          {"measured", cohort.contrast.genes.size()},
          {"size", cohort.network.genes.size()},
          {"allEdges", cohort.network.edges.size()},
          {"hubs", cohort.network.hubs},
          {"expected", brief(cohort.network.expected_hubs)},
          {"top", top.size()},
          {"background", volcano_background(cohort.contrast)},
          {"genes", std::move(genes)},
          {"edges", std::move(edges)},
          {"pathways", std::move(pathways)}};
}

}  // namespace

void add_netsam(const Contents& contents, PageJson& page) {
  constexpr std::size_t most_genes = 12'000;
  const std::vector<StoredContrast>& cohorts = contents.netsam->cohorts;
  for (const StoredContrast& cohort : cohorts) {
    const std::vector<std::uint32_t> shown = shown_genes(cohort, most_genes / cohorts.size());
    page["netsam"].push_back(contrast_json(cohort, contents, shown));
    if (shown.size() == cohort.network.genes.size()) continue;
    page["omitted"].push_back(fmt::format(
        "The page shows the top {} of the {} of {}; genes.tsv has them all.", grouped(shown.size()),
        counted(cohort.network.genes.size(), "network gene"), cohort.contrast.name));
  }
}

}  // namespace binet
