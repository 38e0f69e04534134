#include <fmt/format.h>

#include <array>
#include <optional>

#include "binet/error.hpp"
#include "cli/command.hpp"
#include "cli/job.hpp"
#include "cli/sweep_export.hpp"
#include "core/numbers.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "io/stored_graphs.hpp"

namespace binet::cli {
namespace {

namespace fs = std::filesystem;

enum class GraphFormat : std::uint8_t { by_name, graphml, sif, tsv };
constexpr std::array<std::string_view, 4> format_names = {"auto", "graphml", "sif", "tsv"};

/// From "12" or "BiNet12".
std::size_t network_index(const StoredNetworks& stored, std::string_view option,
                          const std::string& given) {
  std::string digits = lowercase(given);
  if (digits.starts_with(lowercase(stored.noun))) digits.erase(0, stored.noun.size());
  const double number = parse_number(digits).value_or(0);
  if (number >= 1 && number <= static_cast<double>(stored.networks.size()) &&
      number == std::floor(number))
    return static_cast<std::size_t>(number) - 1;
  throw InputError(fmt::format("{} is {}, but the folder has {}, numbered from 1", option,
                               shown(given), counted(stored.networks.size(), "network")));
}

GraphFormat format_of(const fs::path& file) {
  const std::string ending = lowercase(file.extension().string());
  if (ending == ".graphml" || ending == ".xml") return GraphFormat::graphml;
  if (ending == ".sif") return GraphFormat::sif;
  if (ending == ".tsv") return GraphFormat::tsv;
  throw InputError("give --format graphml, sif or tsv, or end --out in one of those");
}

class ExportCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "export",
            .summary = "Write one network for Cytoscape, or one cell of a sweep as a mine folder",
            .out =
                "File to write; tsv writes the edges there, and the nodes to NAME.nodes.tsv. For a "
                "cell, a folder",
            .positional = ""};
  }

  Options options() override {
    return {
        required(
            path("from", from_, "Folder from binet mine, sweep, merge, netsam, network or run")),
        choice("format", format_, format_names, "auto goes by the ending of --out"),
        text("binet", binet_, "The number of a BiNet"),
        text("macro", macro_, "The number of a macro network"),
        text("cohort", cohort_, "The name of a netSAM cohort, if there are several"),
        number("C", cell_.c, "With --tau and --beta, a cell of a sweep"),
        number("tau", cell_.tau, "The cell's tau"),
        number("beta", cell_.beta, "The cell's beta"),
        number("min-weight", min_weight_, "Leave out the edges under this weight"),
    };
  }

  std::string run(const Invocation& invocation) override {
    if (cell_.c || cell_.tau || cell_.beta || read_run_record(from_).command == "sweep") {
      if (!(binet_ + macro_ + cohort_).empty() || min_weight_ || format_ == GraphFormat::graphml ||
          format_ == GraphFormat::sif)
        throw InputError("export the sweep's cell first, and then the network from that folder");
      return export_cell(stage("sweep"), cell_, invocation);
    }
    const fs::path& out = invocation.common.out;
    if (format_ == GraphFormat::by_name) format_ = format_of(out);
    Job job(invocation, StagedOutput::Kind::document);
    job.progress().begin("read", 0);
    const Graph graph = read_graph();
    std::string summary =
        fmt::format("Exported {}: {}, {}.\n", bare(graph.name), counted(graph.nodes.size(), "node"),
                    counted(graph.edges.size(), "edge"));
    job.progress().begin("write", 0);
    if (format_ == GraphFormat::graphml) write_graphml(job.output(), graph);
    if (format_ == GraphFormat::sif) write_sif(job.output(), graph);
    if (format_ == GraphFormat::tsv) {
      const fs::path nodes_file = fs::path(out).replace_extension(".nodes.tsv");
      StagedOutput nodes(nodes_file, StagedOutput::Kind::document, invocation.common.force);
      write_edge_table(job.output(), graph);
      write_node_table(nodes.path(), graph);
      nodes.commit();
      summary += fmt::format("Wrote {}\n", nodes_file.string());
    }
    job.finish();
    return summary;
  }

 private:
  /// The folder itself, or its stage if it holds a study.
  [[nodiscard]] fs::path stage(const std::string& command) const {
    return files_of_result(from_ / command).empty() ? from_ : from_ / command;
  }

  [[nodiscard]] Graph differential_graph() const {
    const StoredNetsam stored = read_netsam(stage("netsam"));
    std::vector<std::string> names;
    names.reserve(stored.cohorts.size());
    for (const StoredContrast& cohort : stored.cohorts) names.push_back(cohort.contrast.name);
    const std::string name = cohort_.empty() && names.size() == 1 ? names[0] : cohort_;
    require_cohort("--cohort", name, names);
    return graph_of(stored.cohorts[std::ranges::find(names, name) - names.begin()], min_weight_);
  }

  [[nodiscard]] Graph read_graph() const {
    const int named =
        (binet_.empty() ? 0 : 1) + (macro_.empty() ? 0 : 1) + (cohort_.empty() ? 0 : 1);
    const std::string source = read_run_record(from_).command;
    if (named == 0 && source == "network") return read_learned_graph(from_, min_weight_);
    if (named != 1 && (named > 1 || source != "netsam"))
      throw InputError("name one network, with --binet N, --macro N or --cohort NAME");
    if (binet_.empty() && macro_.empty()) return differential_graph();
    const std::string command = binet_.empty() ? "merge" : "mine";
    const StoredNetworks stored = read_networks(stage(command), command, WithProfiles::yes);
    return graph_of(stored,
                    binet_.empty() ? network_index(stored, "--macro", macro_)
                                   : network_index(stored, "--binet", binet_),
                    min_weight_);
  }

  fs::path from_;
  GraphFormat format_ = GraphFormat::by_name;
  std::string binet_;
  std::string macro_;
  std::string cohort_;
  CellChoice cell_;
  std::optional<double> min_weight_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace binet::cli
