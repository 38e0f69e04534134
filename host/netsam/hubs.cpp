#include "netsam/hubs.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "stats/rows.hpp"
#include "stats/tails.hpp"

namespace binet {
namespace {

/// Sets what one gene's shuffles decide, and writes its standardised values, the observed one
/// last. Returns the number of shuffles in which the same rule would call it a hub.
std::size_t test_rewiring(NetworkGene& gene, std::size_t index, std::span<const Rewiring> shuffles,
                          const NetsamOptions& options, std::span<double> standardised) {
  for (std::size_t i = 0; i < shuffles.size(); ++i) standardised[i] = shuffles[i].amount[index];
  standardised.back() = gene.rewiring;
  std::vector<double> sorted(standardised.begin(), standardised.end() - 1);
  std::ranges::sort(sorted);
  // The observed value takes part, so that under the null it is exchangeable with the others.
  standardise(standardised);

  const auto reaching = [&](double amount) {
    return static_cast<double>(sorted.end() - std::ranges::lower_bound(sorted, amount));
  };
  const auto labellings = static_cast<double>(shuffles.size() + 1);
  gene.shuffled_mean = sum(sorted) / static_cast<double>(sorted.size());
  gene.shuffled_p99 = sorted[((sorted.size() * 99) + 99) / 100 - 1];
  gene.p = (1 + reaching(gene.rewiring)) / labellings;
  gene.hub = gene.degree >= options.min_degree && gene.p <= options.alpha;
  return std::ranges::count_if(shuffles, [&](const Rewiring& shuffle) {
    return shuffle.degree[index] >= options.min_degree &&
           reaching(shuffle.amount[index]) / labellings <= options.alpha;
  });
}

void test_all_genes(DifferentialNetwork& network, std::span<const Rewiring> shuffles,
                    const NetsamOptions& options) {
  const std::size_t genes = network.genes.size();
  std::vector<double> pooled(genes * shuffles.size());
  std::vector<double> observed(genes);
  std::vector<double> chance_hubs(genes);
  for_each_part(genes, 16, [&](std::size_t begin, std::size_t end) {
    std::vector<double> z(shuffles.size() + 1);
    for (std::size_t i = begin; i < end; ++i) {
      chance_hubs[i] =
          static_cast<double>(test_rewiring(network.genes[i], i, shuffles, options, z));
      observed[i] = z.back();
      std::copy_n(z.begin(), shuffles.size(), &pooled[i * shuffles.size()]);
    }
  });
  network.expected_hubs = sum(chance_hubs) / static_cast<double>(shuffles.size());

  tbb::parallel_sort(pooled.begin(), pooled.end());
  for (double& value : observed) {
    const auto reaching = pooled.end() - std::ranges::lower_bound(pooled, value);
    value = std::log10(static_cast<double>(1 + reaching) / static_cast<double>(1 + pooled.size()));
  }
  const std::vector<double> log10_q = log10_q_values(observed);
  for (std::size_t i = 0; i < genes; ++i) network.genes[i].log10_q = log10_q[i];
}

void mark_signature(std::vector<NetworkGene>& genes, std::size_t top) {
  const auto best_hubs = [&](auto NetworkGene::* figure) {
    std::vector<NetworkGene*> hubs;
    for (NetworkGene& gene : genes) {
      if (gene.hub) hubs.push_back(&gene);
    }
    std::ranges::stable_sort(hubs, std::greater(), figure);
    hubs.resize(std::min(top, hubs.size()));
    return hubs;
  };
  const std::vector<NetworkGene*> by_degree = best_hubs(&NetworkGene::degree);
  for (NetworkGene* gene : best_hubs(&NetworkGene::generank))
    gene->signature = std::ranges::find(by_degree, gene) != by_degree.end();
}

}  // namespace

DifferentialNetwork find_hubs(NetworkDifference observed, std::span<const Rewiring> shuffles,
                              std::span<const double> gene_ranks, const NetsamOptions& options) {
  DifferentialNetwork network;
  network.edges = std::move(observed.edges);
  network.case_edges = observed.case_edges;
  network.control_edges = observed.control_edges;
  network.expected_hubs = NAN;
  for (std::size_t i = 0; i < gene_ranks.size(); ++i) {
    network.genes.push_back({.degree = observed.rewiring.degree[i],
                             .rewiring = observed.rewiring.amount[i],
                             .shuffled_mean = NAN,
                             .shuffled_p99 = NAN,
                             .p = NAN,
                             .log10_q = NAN,
                             .generank = gene_ranks[i]});
  }
  if (!shuffles.empty()) test_all_genes(network, shuffles, options);
  network.hubs = std::ranges::count_if(network.genes, &NetworkGene::hub);
  mark_signature(network.genes, options.top);
  return network;
}

}  // namespace binet
