#include "netsam/rewiring.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "common/random.hpp"
#include "core/parallel.hpp"
#include "netsam/boosting.hpp"
#include "prepare/profiles.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

constexpr std::uint64_t label_stream = 0x6C6162656C73;

void fill_gaps_with_median(std::span<double> values) {
  const auto is_gap = [](double value) { return std::isnan(value); };
  if (std::ranges::none_of(values, is_gap)) return;
  std::vector<double> known(values.begin(), values.end());
  std::erase_if(known, is_gap);
  std::ranges::replace_if(values, is_gap, known.empty() ? 0 : median(known));
}

}  // namespace

NetworkDifference subtract_networks(std::span<const GenePair> cases,
                                    std::span<const GenePair> controls, std::size_t genes) {
  NetworkDifference difference;
  Rewiring& rewiring = difference.rewiring;
  rewiring = {.amount = std::vector<double>(genes), .degree = std::vector<std::uint32_t>(genes)};
  const auto next_of = [](std::span<const GenePair> pairs) {
    return pairs.empty() ? std::pair(UINT32_MAX, UINT32_MAX) : std::pair(pairs[0].a, pairs[0].b);
  };
  while (!cases.empty() || !controls.empty()) {
    const auto next = std::min(next_of(cases), next_of(controls));
    const auto take = [&](std::span<const GenePair>& pairs) {
      return next_of(pairs) == next ? std::exchange(pairs, pairs.subspan(1))[0] : GenePair();
    };
    const GenePair x = take(cases);
    const GenePair y = take(controls);
    difference.case_edges += x.edge() ? 1 : 0;
    difference.control_edges += y.edge() ? 1 : 0;
    for (const std::uint32_t gene : {next.first, next.second}) {
      rewiring.amount[gene] += std::abs((x.beta_ab + x.beta_ba) - (y.beta_ab + y.beta_ba));
      rewiring.degree[gene] += x.edge() != y.edge() ? 1 : 0;
    }
    if (x.edge() != y.edge())
      difference.edges.push_back({next.first, next.second, x.edge() ? 1 : -1, x.score, y.score});
  }
  return difference;
}

std::vector<std::uint32_t> shuffled_columns(const Groups& groups, std::uint64_t seed,
                                            std::size_t number) {
  const RandomStream random(seed, label_stream);
  std::vector<std::uint32_t> columns(groups.columns());
  std::iota(columns.begin(), columns.end(), 0);
  std::vector<bool> twinned(columns.size());
  for (const auto [x, y] : groups.twins) {
    twinned[x] = twinned[y] = true;
    if (random.block(number, x, 1)[0] % 2 == 1) std::swap(columns[x], columns[y]);
  }
  std::vector<std::uint32_t> singles;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    if (!twinned[column]) singles.push_back(column);
  }
  std::vector<std::uint32_t> order(singles.size());
  shuffle_numbers(order, random, number, 0);
  for (std::size_t i = 0; i < singles.size(); ++i) columns[singles[i]] = singles[order[i]];
  // So that the true groups, should they come up, are rounded as they were and tie.
  std::ranges::sort(std::span(columns).first(groups.cases));
  std::ranges::sort(std::span(columns).last(groups.controls));
  return columns;
}

GroupNetworks::GroupNetworks(const Groups& groups, std::span<const std::uint32_t> genes,
                             const NetsamOptions& options, Backend& backend)
    : groups_{.cases = groups.cases,
              .controls = groups.controls,
              .twins = groups.twins,
              .values = {}},
      options_(options),
      backend_(backend) {
  const std::size_t samples = std::max(groups.cases, groups.controls);
  const BoostCapacity capacity = backend.boost_capacity(genes.size(), samples);
  const std::size_t each =
      capacity.host_bytes + (2 * bookkeeping_bytes(genes.size(), samples, options.boost));
  // The values, and what all shuffles leave behind.
  const std::size_t kept = genes.size() * ((groups.columns() * sizeof(double)) +
                                           (options.permutations * (sizeof(double) * 2 + 4)));
  require_network_memory(genes.size(), each + kept, options.memory, "take fewer with --top-genes");
  const std::size_t affordable = (options.memory - kept) / each;
  batch_ = std::min(capacity.networks, affordable);
  workers_ = std::min(capacity.objects, affordable / batch_);

  groups_.values.reserve(genes.size() * groups.columns());
  for (const std::uint32_t gene : genes) {
    groups_.values.insert(groups_.values.end(), groups.row(gene).begin(), groups.row(gene).end());
    const std::span<double> row = std::span(groups_.values).last(groups.columns());
    for (const std::span<double> group : {row.first(groups.cases), row.last(groups.controls)}) {
      fill_gaps_with_median(group);
      standardise(group);
    }
  }
}

NetworkDifference GroupNetworks::observed(Progress& progress) const {
  std::vector<std::uint32_t> columns(groups_.columns());
  std::iota(columns.begin(), columns.end(), 0);
  NetworkDifference result;
  compare(
      1, [&](std::size_t) { return columns; },
      [&](std::size_t, NetworkDifference difference) { result = std::move(difference); }, progress);
  return result;
}

std::vector<Rewiring> GroupNetworks::shuffled(std::size_t first, std::size_t last,
                                              Progress& progress) const {
  std::vector<Rewiring> results(last - first);
  compare(
      results.size(),
      [&](std::size_t i) { return shuffled_columns(groups_, options_.seed, first + i); },
      [&](std::size_t i, NetworkDifference found) { results[i] = std::move(found.rewiring); },
      progress);
  return results;
}

void GroupNetworks::compare(std::size_t labellings, const Columns& columns, const Take& take,
                            Progress& progress) const {
  const std::size_t at_once = std::max<std::size_t>(1, batch_ / 2);
  const std::size_t workers = std::min(workers_, (labellings + at_once - 1) / at_once);
  const bool all_threads = std::cmp_less(workers, tbb::this_task_arena::max_concurrency());
  const auto compare_some = [&](BoostKernels& kernels, std::size_t first, std::size_t count) {
    std::vector<Profiles> profiles(2 * count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      const std::vector<std::uint32_t> order = columns(first + i);
      profiles[2 * i] = profiles_of(std::span(order).first(groups_.cases));
      profiles[(2 * i) + 1] = profiles_of(std::span(order).last(groups_.controls));
    });
    std::vector<Regressions> fits;
    while (fits.size() < profiles.size()) {
      const auto rest = std::span(profiles).subspan(fits.size());
      std::ranges::move(boost_networks(kernels, rest.first(std::min(batch_, rest.size())),
                                       options_.boost, all_threads, progress),
                        std::back_inserter(fits));
    }
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      take(first + i,
           subtract_networks(fits[2 * i].pairs(), fits[(2 * i) + 1].pairs(), groups_.genes()));
    });
  };

  std::atomic<std::size_t> next = 0;
  tbb::parallel_for(std::size_t{0}, workers, [&](std::size_t /*worker*/) {
    // Or a thread that waits for a loop of its own could take on a second worker.
    tbb::this_task_arena::isolate([&] {
      const std::unique_ptr<BoostKernels> kernels = backend_.open_boost(groups_.genes());
      for (std::size_t first = 0; (first = next.fetch_add(at_once)) < labellings;)
        compare_some(*kernels, first, std::min(at_once, labellings - first));
    });
  });
}

Profiles GroupNetworks::profiles_of(std::span<const std::uint32_t> columns) const {
  return make_profiles(groups_.genes(), columns.size(),
                       [&](std::size_t gene, std::span<double> out) {
                         const std::span<const double> row = groups_.row(gene);
                         // Measured from the first value, a constant gene is exactly 0.
                         for (std::size_t i = 0; i < out.size(); ++i)
                           out[i] = row[columns[i]] - row[columns[0]];
                         centre(out);
                       });
}

}  // namespace binet
