#include "io/stored_graphs.hpp"

namespace binet {

Graph graph_of(const StoredNetworks& stored, std::size_t index, std::optional<double> min_weight) {
  const BiNet& network = stored.networks[index];
  const PreparedPair& pair = stored.pair;
  Graph graph{.name = stored.name(index), .nodes = {}, .node_figures = {}, .edges = {}};
  const auto add_nodes = [&](const std::string& side, const Tissue& tissue,
                             std::span<const std::uint32_t> rows) {
    for (const std::uint32_t row : rows) {
      graph.nodes.push_back({.id = side + ':' + tissue.ids[row],
                             .label = tissue.ids[row],
                             .gene = pair.genes[tissue.genes[row]],
                             .side = side});
    }
  };
  add_nodes("tumor", pair.tumor, network.tumor);
  add_nodes("stroma", pair.stroma, network.stroma);

  const auto tumor_rows = static_cast<std::uint32_t>(network.tumor.size());
  std::vector<double> means(graph.nodes.size());
  for (std::uint32_t x = 0; x < tumor_rows; ++x) {
    for (std::uint32_t y = 0; y < network.stroma.size(); ++y) {
      const double weight = edge_weight(pair, network.tumor[x], network.stroma[y]);
      means[x] += weight / static_cast<double>(network.stroma.size());
      means[tumor_rows + y] += weight / tumor_rows;
      if (!min_weight || weight >= *min_weight)
        graph.edges.push_back({x, tumor_rows + y, "tumor-stroma", weight});
    }
  }
  graph.node_figures.emplace_back("mean_weight", std::move(means));
  return graph;
}

}  // namespace binet
