#include "binet/connect.hpp"

#include <algorithm>
#include <iterator>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "enrichment/gene_numbers.hpp"
#include "stats/hypergeometric.hpp"
#include "stats/tails.hpp"

namespace binet {
namespace {

/// Per gene, in rising order.
using Partners = std::vector<std::vector<std::uint32_t>>;

Partners partners_of(std::span<const Interaction> interactions, const GeneNumbers& numbers) {
  Partners partners(numbers.size());
  for (const Interaction& edge : interactions) {
    const std::uint32_t a = numbers.find(edge.a);
    const std::uint32_t b = numbers.find(edge.b);
    if (a == b) continue;
    partners[a].push_back(b);
    partners[b].push_back(a);
  }
  for (std::vector<std::uint32_t>& list : partners) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  }
  return partners;
}

/// The outside genes that touch the set, with how many of its genes each touches.
std::vector<std::pair<std::uint32_t, std::size_t>> touching(ConnectedSet& set,
                                                            const Partners& partners) {
  std::vector<std::uint32_t> ends;
  for (const std::uint32_t gene : set.genes) {
    set.in_network += partners[gene].empty() ? 0 : 1;
    for (const std::uint32_t other : partners[gene]) {
      if (!std::ranges::binary_search(set.genes, other)) {
        ends.push_back(other);
      } else if (gene < other) {
        set.inner_edges.insert(set.inner_edges.end(), {gene, other});
      }
    }
  }
  std::ranges::sort(ends);
  std::vector<std::pair<std::uint32_t, std::size_t>> counts;
  for (const std::uint32_t gene : ends) {
    if (counts.empty() || counts.back().first != gene) counts.emplace_back(gene, 0);
    ++counts.back().second;
  }
  return counts;
}

void rank_connectors(ConnectedSet& set, const Partners& partners, std::size_t network_genes,
                     const Hypergeometric& draws, std::size_t top) {
  const auto counts = touching(set, partners);
  std::vector<std::pair<double, std::size_t>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [gene, hits] : counts)
    ranked.emplace_back(draws.log10_tail(hits, set.in_network, partners[gene].size()),
                        ranked.size());
  std::ranges::sort(ranked);
  std::vector<double> q(ranked.size());
  std::ranges::transform(ranked, q.begin(), [](const auto& entry) { return entry.first; });
  adjust_ranked(q, network_genes - set.in_network);

  for (std::size_t rank = 0; rank < ranked.size() && set.connectors.size() < top; ++rank) {
    const auto [gene, hits] = counts[ranked[rank].second];
    if (hits < 2) continue;
    Connector connector{.gene = gene,
                        .degree = partners[gene].size(),
                        .neighbours = {},
                        .log10_p = ranked[rank].first,
                        .log10_q = q[rank]};
    std::ranges::set_intersection(partners[gene], set.genes,
                                  std::back_inserter(connector.neighbours));
    set.connectors.push_back(std::move(connector));
  }
}

}  // namespace

void validate(const ConnectOptions& options) { require_count("--top", options.top, 1, 1'000'000); }

ConnectResult connect(std::span<const GeneSet> sets, std::span<const Interaction> interactions,
                      const ConnectOptions& options, Progress& progress) {
  validate(options);
  progress.begin("connect", sets.size());
  GeneNumbers numbers;
  for (const GeneSet& set : sets) numbers.add(set.genes);
  for (const Interaction& edge : interactions) {
    numbers.add({&edge.a, 1});
    numbers.add({&edge.b, 1});
  }
  numbers.seal();
  const Partners partners = partners_of(interactions, numbers);

  ConnectResult result{.genes = numbers.spellings(),
                       .sets = std::vector<ConnectedSet>(sets.size())};
  for (const std::vector<std::uint32_t>& list : partners) {
    result.network_genes += list.empty() ? 0 : 1;
    result.network_edges += list.size();
  }
  result.network_edges /= 2;
  // A gene's neighbours are drawn from all the others.
  const Hypergeometric draws(std::max<std::size_t>(result.network_genes, 1) - 1);
  for_each_part(sets.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      result.sets[i].name = sets[i].name;
      result.sets[i].genes = numbers.find_all(sets[i].genes);
      rank_connectors(result.sets[i], partners, result.network_genes, draws, options.top);
    }
    progress.advance(end - begin);
  });
  return result;
}

}  // namespace binet
