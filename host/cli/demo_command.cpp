#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/command.hpp"
#include "cli/study.hpp"
#include "core/wording.hpp"
#include "io/documents.hpp"
#include "io/simulated_study.hpp"
#include "io/stored_netsam.hpp"
#include "io/stored_networks.hpp"
#include "io/stored_survival.hpp"
#include "io/stored_table.hpp"
#include "prepare/genes.hpp"

namespace binet::cli {
namespace {

namespace fs = std::filesystem;

/// For each planted BiNet, the kept network whose genes match it with a Jaccard index of 0.8 or
/// more.
std::vector<std::optional<std::size_t>> planted_matches(const SimulatedPair& pair,
                                                        const StoredNetworks& found) {
  std::vector<std::optional<std::size_t>> matches(pair.truth.size());
  for (std::size_t binet = 0; binet < matches.size(); ++binet) {
    const std::vector<std::string> planted = distinct_genes(planted_genes(pair, binet));
    for (std::size_t i = 0; i < found.networks.size() && !matches[binet]; ++i) {
      const std::vector<std::string> genes = distinct_genes(found.gene_set(i).genes);
      std::vector<std::string> shared;
      std::ranges::set_intersection(planted, genes, std::back_inserter(shared));
      const std::size_t either = planted.size() + genes.size() - shared.size();
      if (found.networks[i].kept && 5 * shared.size() >= 4 * either) matches[binet] = i;
    }
  }
  return matches;
}

std::string mining_recovery(const SimulatedStudy& study, const fs::path& folder) {
  const StoredNetworks mined = read_networks(folder / "mine", "mine", WithProfiles::no);
  const StoredSurvival survival = read_survival(folder / "survive");
  const auto matches = planted_matches(study.pair, mined);
  std::size_t found = 0;
  std::size_t hits = 0;
  std::size_t false_hits = 0;
  for (std::size_t binet = 0; binet < matches.size(); ++binet) {
    if (!matches[binet]) continue;
    ++found;
    const std::size_t set = survival.find(mined.gene_set(*matches[binet])).value();
    const bool hit = std::ranges::all_of(survival.result.screens, [&](const CohortScreen& screen) {
      return screen.tests[set].log10_q < std::log10(survival.alpha);
    });
    (binet < study.prognostic ? hits : false_hits) += hit ? 1 : 0;
  }
  return fmt::format(
      "  BiNets found: {} of {}\n  Prognostic BiNets with q < {} in both cohorts: {} of {}, and {} "
      "of "
      "the other {}\n",
      found, matches.size(), survival.alpha, hits, study.prognostic, false_hits,
      matches.size() - study.prognostic);
}

std::string annotation_recovery(const SimulatedStudy& study, const fs::path& folder) {
  const StoredNetworks macros = read_networks(folder / "merge", "merge", WithProfiles::no);
  const ResultStore enriched(folder / "enrich", "enrich");
  const StoredTable terms(enriched, "enrichment", "overlap");
  const StoredLabels sets = terms.labels("set");
  const StoredLabels names = terms.labels("term");
  const auto matches = planted_matches(study.pair, macros);
  std::size_t named = 0;
  for (std::size_t binet = 0; binet < matches.size(); ++binet) {
    std::size_t row = 0;  // a set's first row has its best term
    while (matches[binet] && row < terms.rows() && sets[row] != macros.name(*matches[binet])) ++row;
    named +=
        matches[binet] && row < terms.rows() && names[row] == study.library[binet].name ? 1 : 0;
  }
  const ResultStore connected(folder / "connect", "connect");
  const std::vector<std::string> connectors =
      StoredTable(connected, "connectors", "set").texts("connector");
  return fmt::format(
      "  Macro networks that lead with their planted pathway: {} of {}\n  Connector ranked first: "
      "{} of 1\n",
      named, matches.size(), !connectors.empty() && connectors[0] == study.connector ? 1 : 0);
}

std::string hub_recovery(const SimulatedStudy& study, const fs::path& folder) {
  const std::vector<std::string> common = read_netsam(folder / "netsam").hubs.back().set.genes;
  const auto among = [&](const std::vector<std::string>& genes) -> std::size_t {
    return std::ranges::count_if(
        common, [&](const auto& gene) { return std::ranges::count(genes, gene) > 0; });
  };
  return fmt::format(
      "  Hubs called in both cohorts: {} of {}, with {} of their targets and {}\n",
      among(study.hubs), study.hubs.size(), among(study.hub_targets),
      counted(common.size() - among(study.hubs) - among(study.hub_targets), "other gene"));
}

class DemoCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {
        .name = "demo",
        .summary = "Simulate a study with a planted truth, run it, and say how much was recovered",
        .out = "Folder for the data, the stages and report.html",
        .positional = "",
        .default_out = "binet-demo"};
  }

  Options options() override { return {}; }

  std::string run(const Invocation& invocation) override {
    Job job(invocation);
    job.progress().begin("simulate", 0);
    const SimulatedStudy study = simulate_study(invocation.common.seed);
    Invocation simulation = invocation;
    simulation.command = "simulate study";
    simulation.common.out = job.output() / "data";
    {
      Job data(simulation);
      write_simulated_study(data.output(), study);
      data.finish();
    }
    const std::string summary = run_study(simulation.common.out / "demo.toml", invocation, job);
    const std::string recovery = mining_recovery(study, job.output()) +
                                 annotation_recovery(study, job.output()) +
                                 hub_recovery(study, job.output());
    job.finish();
    return fmt::format("{}\nOf the planted truth:\n{}\nReport: {}\n", summary, recovery,
                       (invocation.common.out / report_name).string());
  }
};

}  // namespace

std::unique_ptr<Command> demo_command() { return std::make_unique<DemoCommand>(); }

}  // namespace binet::cli
