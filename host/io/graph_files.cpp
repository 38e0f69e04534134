#include "io/graph_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/documents.hpp"
#include "io/output_file.hpp"
#include "io/result_tables.hpp"

namespace binet {
namespace {

/// XML holds only UTF-8 and no control character. Those are percent-encoded, as in tables.
std::string xml_text(const std::string& text) {
  using nlohmann::json;
  const std::string valid =
      json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  std::string out;
  for (const char letter : valid) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ') {
      out += fmt::format("%{:02X}", byte);
    } else if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      out += fmt::format("&#{};", byte);
    } else {
      out += letter;
    }
  }
  return out;
}

template <class Encode>
std::vector<std::string> node_ids(const Graph& graph, const Encode& encode) {
  std::vector<std::string> ids(graph.nodes.size());
  std::ranges::transform(graph.nodes, ids.begin(), encode, &Graph::Node::id);
  return ids;
}

std::string graphml_head(const Graph& graph, std::span<const std::string> ids) {
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n"
      "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
      document_mark);
  const auto declare = [&](std::string_view owner, std::string_view name, std::string_view type) {
    text += fmt::format("<key id=\"{1}\" for=\"{0}\" attr.name=\"{1}\" attr.type=\"{2}\"/>\n",
                        owner, name, type);
  };
  for (const char* name : {"label", "gene", "side"}) declare("node", name, "string");
  for (const auto& [name, figures] : graph.node_figures) declare("node", name, "double");
  declare("edge", "interaction", "string");
  declare("edge", "weight", "double");
  text += fmt::format("<graph id=\"{}\" edgedefault=\"undirected\">\n", xml_text(graph.name));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Graph::Node& node = graph.nodes[i];
    text += fmt::format(
        R"(<node id="{}"><data key="label">{}</data><data key="gene">{}</data><data key="side">{}</data>)",
        ids[i], xml_text(node.label), xml_text(node.gene), xml_text(node.side));
    for (const auto& [name, figures] : graph.node_figures) {
      if (!std::isnan(figures[i]))
        text += fmt::format(R"(<data key="{}">{:.9g}</data>)", name, figures[i]);
    }
    text += "</node>\n";
  }
  return text;
}

}  // namespace

void write_graphml(const std::filesystem::path& file, const Graph& graph) {
  const std::vector<std::string> ids = node_ids(graph, xml_text);
  write_lines(file, graphml_head(graph, ids), graph.edges.size() + 1,
              [&](std::size_t line, TextBuffer& out) {
                if (line == graph.edges.size())
                  return out.append(std::string_view("</graph>\n</graphml>\n"));
                const Graph::Edge& edge = graph.edges[line];
                fmt::format_to(fmt::appender(out),
                               R"(<edge source="{}" target="{}"><data key="interaction">{}</data>)"
                               "<data key=\"weight\">{:.9g}</data></edge>\n",
                               ids[edge.source], ids[edge.target], edge.interaction, edge.weight);
              });
}

void write_sif(const std::filesystem::path& file, const Graph& graph) {
  const std::vector<std::string> ids = node_ids(graph, encode_id);
  std::vector<bool> joined(ids.size());
  for (const Graph::Edge& edge : graph.edges) joined[edge.source] = joined[edge.target] = true;
  write_lines(file, "", graph.edges.size() + ids.size(), [&](std::size_t line, TextBuffer& out) {
    if (line < graph.edges.size()) {
      const Graph::Edge& edge = graph.edges[line];
      fmt::format_to(fmt::appender(out), "{}\t{}\t{}\n", ids[edge.source], edge.interaction,
                     ids[edge.target]);
    } else if (const std::size_t node = line - graph.edges.size(); !joined[node]) {
      fmt::format_to(fmt::appender(out), "{}\n", ids[node]);
    }
  });
}

void write_node_table(const std::filesystem::path& file, const Graph& graph) {
  TableOf out("nodes", graph.nodes);
  out.add<Texts>("id", &Graph::Node::id);
  out.add<Texts>("label", &Graph::Node::label);
  out.add<Texts>("gene", &Graph::Node::gene);
  out.add<Texts>("side", &Graph::Node::side);
  for (const auto& column : graph.node_figures) {
    out.table.columns.push_back(
        {column.first, Reals([&column](std::size_t row) { return column.second[row]; })});
  }
  write_table(file, out.table);
}

void write_edge_table(const std::filesystem::path& file, const Graph& graph) {
  const std::vector<std::string> ids = node_ids(graph, std::identity());
  TableOf out("edges", graph.edges);
  out.add_labels("source", ids, &Graph::Edge::source);
  out.add<Texts>("interaction", &Graph::Edge::interaction);
  out.add_labels("target", ids, &Graph::Edge::target);
  out.add<Reals>("weight", &Graph::Edge::weight);
  write_table(file, out.table);
}

}  // namespace binet
