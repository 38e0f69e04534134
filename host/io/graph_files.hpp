// A network as Cytoscape and networkx read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace binet {

struct Graph {
  struct Node {
    std::string id;  ///< distinct
    std::string label;
    std::string gene;
    std::string side;
  };
  struct Edge {
    std::uint32_t source;
    std::uint32_t target;
    std::string_view interaction;  ///< a literal that is_own_document() knows
    double weight;
  };

  std::string name;
  std::vector<Node> nodes;
  /// Further figures, with one for each node. NaN is missing.
  std::vector<std::pair<std::string, std::vector<double>>> node_figures;
  std::vector<Edge> edges;
};

void write_graphml(const std::filesystem::path& file, const Graph& graph);
/// Ids are percent-encoded, here and in the two tables.
void write_sif(const std::filesystem::path& file, const Graph& graph);
void write_node_table(const std::filesystem::path& file, const Graph& graph);
void write_edge_table(const std::filesystem::path& file, const Graph& graph);

}  // namespace binet
