#include "binet/netsam.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/require.hpp"
#include "netsam/hubs.hpp"
#include "netsam/rankings.hpp"
#include "netsam/rewiring.hpp"
#include "tasks/run_tasks.hpp"

namespace binet {
namespace {

/// With the memory that is left for networks.
NetsamOptions options_for_contrast(const Contrast& contrast, NetsamOptions options) {
  options.memory -= std::min(options.memory, ranking_bytes(contrast, options));
  return options;
}

DifferentialNetwork analyse_contrast(const Contrast& contrast, const NetsamOptions& options,
                                     const Device& device, Progress& progress) {
  NetsamOptions each_lane = options;
  each_lane.memory /= device.lanes();
  std::vector<GroupNetworks> lanes;
  lanes.reserve(device.lanes());
  while (lanes.size() < device.lanes())
    lanes.emplace_back(contrast.groups, contrast.differential, each_lane,
                       device.lane(lanes.size()));
  progress.begin("networks", 2 * options.boost.steps);
  NetworkDifference observed = lanes[0].observed(progress);
  std::vector<Rewiring> shuffles;
  run_tasks(
      device,
      {.stage = "permutations",
       .count = options.permutations,
       .units = 2 * options.permutations * options.boost.steps,
       .least = lanes[0].concurrent_shuffles()},
      [&](std::size_t lane, std::size_t first, std::size_t last) {
        return lanes[lane].shuffled(first, last, progress);
      },
      [&](std::size_t /*number*/, Rewiring rewiring) { shuffles.push_back(std::move(rewiring)); },
      progress);
  progress.begin("hubs", 0);
  const std::vector<double> ranks =
      gene_rank(observed.edges, contrast.tests, contrast.differential, options.damping);
  return find_hubs(std::move(observed), shuffles, ranks, options);
}

std::vector<std::string> marked_in_all(std::span<const Contrast> contrasts,
                                       std::span<const DifferentialNetwork> networks,
                                       bool NetworkGene::* mark) {
  std::vector<std::string> common;
  for (std::size_t cohort = 0; cohort < contrasts.size(); ++cohort) {
    std::set<std::string> marked;
    for (std::size_t i = 0; i < networks[cohort].genes.size(); ++i) {
      if (!(networks[cohort].genes[i].*mark)) continue;
      const std::string& gene = contrasts[cohort].genes[contrasts[cohort].differential[i]];
      marked.insert(lowercase(gene));
      if (cohort == 0) common.push_back(gene);
    }
    std::erase_if(common,
                  [&](const std::string& gene) { return !marked.contains(lowercase(gene)); });
  }
  return common;
}

}  // namespace

void validate(const NetsamOptions& options) {
  validate(options.boost);
  require_count("--permutations", options.permutations, 0, 1'000'000);
  require_value(options.alpha > 0 && options.alpha <= 1, "--alpha", options.alpha, "in (0, 1]");
  require_value(options.damping >= 0 && options.damping <= 0.99, "--damping", options.damping,
                "from 0 to 0.99");
  require_count("--top", options.top, 1, 1'000'000);
  require_count("--list-size", options.list_size, 1, 10'000);
  require_count("--resamples", options.resamples, 0, 1000);
}

void validate(std::span<const Contrast> contrasts, const NetsamOptions& options,
              const Device& device) {
  validate(options);
  std::set<std::string> names;
  if (contrasts.size() > 1) names.insert("common");  // the sets that all share are named so
  for (const Contrast& contrast : contrasts) {
    if (!names.insert(contrast.name).second) {
      throw InputError(fmt::format("the name {} is taken; give each cohort a name of its own",
                                   shown(contrast.name)));
    }
    const NetsamOptions own = options_for_contrast(contrast, options);
    const GroupNetworks fitting(contrast.groups, contrast.differential, own, *device.backend);
    if (!options.reference.empty() &&
        std::ranges::count(in_reference(contrast, options), true) == 0) {
      throw InputError(fmt::format(
          "--reference names {}, but {} measures none of them; it has {}. Add --annotation, if "
          "those are probes",
          examples(options.reference, 3), contrast.name, examples(contrast.genes, 3)));
    }
  }
}

double netsam_multiply_adds(std::span<const Contrast> contrasts, const NetsamOptions& options) {
  double total = 0;
  for (const Contrast& contrast : contrasts) {
    total += network_multiply_adds(contrast.differential.size(), contrast.groups.columns() / 2,
                                   options.boost.steps);
  }
  return total * 2 * static_cast<double>(options.permutations + 1);
}

NetsamResult netsam(std::span<const Contrast> contrasts, const NetsamOptions& options,
                    const Device& device, Progress& progress) {
  validate(contrasts, options, device);
  if (1 / static_cast<double>(options.permutations + 1) > options.alpha) {
    progress.note(fmt::format("with {}, no gene can reach p <= {} and be a hub; that takes {}",
                              counted(options.permutations, "permutation"), options.alpha,
                              approximate(std::ceil(1 / options.alpha) - 1)));
  }
  NetsamResult result;
  for (const Contrast& contrast : contrasts) {
    const NetsamOptions own = options_for_contrast(contrast, options);
    result.networks.push_back(analyse_contrast(contrast, own, device, progress));
    compare_rankings(contrast, own, *device.backend, result.networks.back(), progress);
  }
  result.common_hubs = marked_in_all(contrasts, result.networks, &NetworkGene::hub);
  result.common_signature = marked_in_all(contrasts, result.networks, &NetworkGene::signature);
  return result;
}

}  // namespace binet
