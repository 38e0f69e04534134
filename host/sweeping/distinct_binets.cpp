#include "sweeping/distinct_binets.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <utility>

#include "binet/error.hpp"
#include "core/parallel.hpp"
#include "mining/describe.hpp"
#include "mining/grow_seeds.hpp"

namespace binet {

DistinctBiNets::DistinctBiNets(const PreparedPair& pair, const SweepResult& result,
                               std::size_t min_genes, std::size_t bytes) {
  constexpr std::uint32_t none = UINT32_MAX;
  std::vector<Cut> cuts;
  // A trajectory's distinct cuts form a chain, from its latest one.
  std::vector<std::uint32_t> latest(result.trajectories.size(), none);
  std::vector<std::uint32_t> earlier;
  std::size_t needed = 0;
  for (const SweptRule& rule : result.rules) {
    std::vector<std::uint32_t>& numbers = of_rule.emplace_back();
    numbers.reserve(rule.cuts.size());
    for (const Cut& cut : rule.cuts) {
      std::uint32_t known = latest[cut.trajectory];
      while (known != none && cuts[known].tumor + cuts[known].stroma != cut.tumor + cut.stroma)
        known = earlier[known];
      if (known == none) {
        known = cuts.size();
        cuts.push_back(cut);
        earlier.push_back(std::exchange(latest[cut.trajectory], known));
        // Its rows and genes, its set, and its place in the index by which sets are matched.
        needed += sizeof(BiNet) + 128 + (36 * (cut.tumor + cut.stroma));
      }
      numbers.push_back(known);
    }
  }
  if (needed > bytes)
    throw InputError("the sweep's BiNets fill --memory. Raise it, or the lowest --beta");

  binets = binets_of(result.trajectories, cuts);
  weigh_binets(pair, min_genes, binets);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t i = 0; i < binets.size(); ++i) {
    if (binets[i].kept) kept.push_back(i);
  }
  tbb::parallel_for(std::size_t{0}, kept.size(),
                    [&](std::size_t i) { std::ranges::sort(binets[kept[i]].genes); });
  tbb::parallel_sort(
      kept, [&](std::uint32_t a, std::uint32_t b) { return binets[a].genes < binets[b].genes; });
  set_of.resize(binets.size());
  for (const std::uint32_t i : kept) {
    if (sets.empty() || sets.back() != binets[i].genes) sets.push_back(binets[i].genes);
    set_of[i] = sets.size() - 1;
  }
}

}  // namespace binet
