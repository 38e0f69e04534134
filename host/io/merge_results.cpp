#include "io/merge_results.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/network_columns.hpp"
#include "io/output_file.hpp"
#include "io/stored_networks.hpp"

namespace binet {
namespace {

std::vector<std::string> macro_names(const MergeResult& result) {
  std::vector<std::string> names;
  while (names.size() < result.macros.size())
    names.push_back(fmt::format("Macro{}", names.size() + 1));
  return names;
}

/// Without recursion, since a tree can be as deep as it has leaves.
std::string newick(const MergedBiNets& merged, const MergeResult& result) {
  const std::size_t leaves = merged.numbers.size();
  if (leaves == 0) return ";\n";
  const std::vector<double> heights = node_heights(leaves, result.joins);
  std::map<std::size_t, std::string> labels;
  for (const std::string& name : macro_names(result)) {
    const std::size_t node = result.macros[labels.size()].node;
    labels.emplace(node, name);
  }
  struct Visit {
    std::size_t node;
    double parent_height;
    int children_done;
  };
  std::string text;
  for (std::vector<Visit> path = {{heights.size() - 1, heights.back(), 0}}; !path.empty();) {
    const auto [node, parent_height, children_done] = path.back();
    if (node >= leaves && children_done < 2) {
      const Join& join = result.joins[node - leaves];
      text += children_done == 0 ? '(' : ',';
      ++path.back().children_done;
      path.push_back({children_done == 0 ? join.left : join.right, heights[node], 0});
      continue;
    }
    text += node < leaves ? fmt::format("BiNet{}", merged.numbers[node])
                          : ')' + (labels.contains(node) ? labels[node] : "");
    path.pop_back();
    if (!path.empty()) text += fmt::format(":{:.9f}", parent_height - heights[node]);
  }
  return text + ";\n";
}

}  // namespace

std::vector<double> node_heights(std::size_t binets, const std::vector<Join>& joins) {
  std::vector<double> heights(binets);
  for (const Join& join : joins)
    heights.push_back(std::max({1 - join.density, heights[join.left], heights[join.right]}));
  return heights;
}

void write_merge_results(const std::filesystem::path& folder, const PreparedPair& pair,
                         const MergedBiNets& merged, const MergeResult& result) {
  std::vector<std::string> numbers(merged.numbers.size());
  std::ranges::transform(merged.numbers, numbers.begin(), [](auto n) { return std::to_string(n); });
  TableOf macros("macro", result.macros);
  macros.table.columns.push_back({"macro", row_numbers()});
  macros.add<Reals>("density", &BiNet::density);
  macros.add_lists("binets", numbers, &MacroNetwork::members);
  add_network_columns(macros, pair);
  macros.add<Reals>("significant_share", [&](const MacroNetwork& macro) {
    if (merged.significant.empty()) return std::nan("");
    const auto hits = std::ranges::count_if(
        macro.members, [&](std::uint32_t member) { return merged.significant[member] != 0; });
    return static_cast<double>(hits) / static_cast<double>(macro.members.size());
  });

  const auto write_store = [&] {
    TableOf joins("joins", result.joins);
    joins.add<Integers>("left", &Join::left);
    joins.add<Integers>("right", &Join::right);
    joins.add<Reals>("density", &Join::density);
    TableOf with_nodes = macros;
    with_nodes.add<Integers>("node", &MacroNetwork::node);
    Hdf5File file(folder / store_name, "merge result", Hdf5File::Checksums::off);
    store(file, with_nodes.table);
    store(file, joins.table);
    file.write("leaves", merged.numbers);
    file.set_attribute("chosen_in", merged.chosen_in);
    store_ids(file, pair);
    std::vector<const BiNet*> networks;
    networks.reserve(result.macros.size());
    for (const BiNet& macro : result.macros) networks.push_back(&macro);
    store_profiles(file, pair, networks);
    file.close();
  };
  tbb::parallel_invoke(write_store, [&] {
    write_tsv(folder, macros.table);
    write_tsv(folder, dropped_table({}));
    write_own_sets(folder, "macro", macro_names(result),
                   {.ids = pair.genes, .indices = [&](std::size_t row) {
                      return std::span(result.macros[row].genes);
                    }});
    write_lines(folder / "dendrogram.nwk", newick(merged, result));
  });
}

}  // namespace binet
