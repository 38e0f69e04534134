#include <fmt/format.h>

#include <map>
#include <queue>

#include "core/wording.hpp"
#include "io/merge_results.hpp"
#include "report/page_json.hpp"

namespace binet {
namespace {

constexpr std::size_t most_macros = 2000;
constexpr std::size_t most_tips = 1500;

/// The nodes from the root down. The largest branches open first, and the rest stay folded.
PageJson tree_of(const StoredMerge& merged) {
  const std::size_t leaves = merged.leaves.size();
  const std::vector<double> heights = node_heights(leaves, merged.joins);
  std::vector<std::size_t> sizes(leaves, 1);
  for (const Join& join : merged.joins) sizes.push_back(sizes[join.left] + sizes[join.right]);
  std::map<std::size_t, std::size_t> macro_at;
  for (std::size_t i = 0; i < merged.nodes.size(); ++i) macro_at[merged.nodes[i]] = i + 1;

  PageJson nodes = PageJson::array();
  std::priority_queue<std::tuple<bool, std::size_t, std::size_t, std::size_t>> folded;
  const auto add = [&](std::size_t node, const PageJson& parent, std::size_t macro) {
    if (macro_at.contains(node)) macro = macro_at[node];
    if (node >= leaves) folded.emplace(macro == 0, sizes[node], node, nodes.size());
    nodes.push_back({{"parent", parent},
                     {"density", brief(1 - heights[node])},
                     {"size", sizes[node]},
                     {"macro", macro},
                     {"binet", node < leaves ? PageJson(merged.leaves[node]) : PageJson()}});
  };
  if (leaves > 0) add(heights.size() - 1, nullptr, 0);
  while (!folded.empty() && nodes.size() < 2 * most_tips) {
    const auto [above_macros, size, node, place] = folded.top();
    folded.pop();
    const std::size_t macro = nodes[place]["macro"];
    add(merged.joins[node - leaves].left, place, macro);
    add(merged.joins[node - leaves].right, place, macro);
  }
  return nodes;
}

}  // namespace

void add_macros(const StoredMerge& merged, PageJson& page) {
  const StoredNetworks& macros = merged.macros;
  page["macros"] = PageJson::array();
  for (std::size_t i = 0; i < std::min(most_macros, macros.networks.size()); ++i) {
    const BiNet& macro = macros.networks[i];
    page["macros"].push_back({{"name", macros.name(i)},
                              {"number", i + 1},
                              {"binets", merged.members[i].size()},
                              {"density", brief(macro.density)},
                              {"tumor", macro.tumor.size()},
                              {"stroma", macro.stroma.size()},
                              {"share", brief(macro.top_sample_share)},
                              {"significant", brief(merged.significant_shares[i])}});
  }
  if (macros.networks.size() > most_macros) {
    page["omitted"].push_back(
        fmt::format("The page shows the first {} of {}; macro.tsv has them all.",
                    grouped(most_macros), counted(macros.networks.size(), "macro network")));
  }
  page["tree"] = tree_of(merged);
  if (merged.leaves.size() > most_tips + 1)
    page["omitted"].push_back(
        "The dendrogram folds its smallest branches; dendrogram.nwk has them all.");
}

}  // namespace binet
