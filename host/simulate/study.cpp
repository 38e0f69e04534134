#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "binet/study_simulation.hpp"
#include "simulate/draws.hpp"

namespace binet {
namespace {

constexpr std::size_t study_genes = 2000;
constexpr std::size_t study_set_size = 20;

enum class StudyDraw : std::uint8_t { spare_genes = 64, terms, interactions, network_terms };

/// Renames a cohort's rows, so that its planted sets become the first genes of `targets`.
Expression cohort_with(std::span<const GeneSet> targets, std::size_t patients, char letter,
                       std::uint64_t seed) {
  SimulatedCohort cohort = simulate_cohort({.genes = study_genes,
                                            .samples = patients,
                                            .planted_sets = targets.size(),
                                            .null_sets = 0,
                                            .set_size = study_set_size,
                                            .seed = seed});
  Expression& expression = cohort.expression;
  std::vector<std::string> names = expression.rows;
  for (std::size_t set = 0; set < targets.size(); ++set) {
    for (std::size_t i = 0; i < std::min(study_set_size, targets[set].genes.size()); ++i) {
      const auto row = std::ranges::find(expression.rows, cohort.sets[set].genes[i]);
      std::swap(names[row - expression.rows.begin()],
                *std::ranges::find(names, targets[set].genes[i]));
    }
  }
  expression.rows = std::move(names);
  for (std::string& id : expression.samples) id[0] = letter;
  expression.clinical.samples = expression.samples;
  expression.clinical.columns.resize(2);
  return std::move(expression);
}

std::vector<GeneSet> simulated_terms(const SimulatedPair& pair, const RandomStream& random) {
  constexpr std::size_t terms = 150;
  const std::vector<std::string> names = numbered("TERM:", terms);
  std::vector<GeneSet> library;
  for (std::size_t term = 0; term < terms; ++term) {
    const bool planted = term < pair.truth.size();
    GeneSet& set = library.emplace_back();
    set.name = names[term];
    set.description = fmt::format("{} pathway {}", planted ? "planted" : "random", term + 1);
    if (planted) set.genes = planted_genes(pair, term);
    set.genes.resize(set.genes.size() * 7 / 8);
    for (std::size_t i = 0; i < 15 + (term % 60); ++i)
      set.genes.push_back(pair.tumor.rows[below(study_genes, random.block(term, i)[0])]);
  }
  return library;
}

/// Random edges, a gene that touches every other one, and the connector.
std::vector<Interaction> simulated_interactions(const SimulatedStudy& study,
                                                const std::string& everywhere,
                                                const RandomStream& random) {
  const std::vector<std::string>& genes = study.pair.tumor.rows;
  std::vector<Interaction> edges;
  for (std::size_t i = 0; i < 4 * study_genes; ++i) {
    const RandomStream::Block words = random.block(i);
    edges.push_back({genes[below(study_genes, words[0])], genes[below(study_genes, words[1])]});
  }
  for (std::size_t i = 0; i < study_genes; i += 2) edges.push_back({everywhere, genes[i]});
  for (std::size_t binet = 0; binet < study.prognostic; ++binet) {
    const std::vector<std::string> members = planted_genes(study.pair, binet);
    for (std::size_t i = 0; i < members.size(); i += 3)
      edges.push_back({study.connector, members[i]});
  }
  return edges;
}

/// With terms of its own, of which the first holds the hubs.
void add_contrast(SimulatedStudy& study, std::uint64_t seed, const RandomStream& random) {
  constexpr std::size_t terms = 12;
  SimulatedNetwork network = simulate_network({.samples = 200, .hubs = 6, .seed = seed});
  Expression& contrast = study.contrast = std::move(network.expression);
  for (std::string& gene : contrast.rows) gene[0] = 'N';
  Clinical::Column& site = contrast.clinical.columns.emplace_back();
  site.name = "site";
  while (site.cells.size() < contrast.samples.size())
    site.cells.emplace_back(site.cells.size() % 2 == 0 ? "north" : "south");
  for (const Regulation& edge : network.rewired) {
    study.hub_targets.push_back(contrast.rows[edge.target]);
    if (std::ranges::count(study.hubs, contrast.rows[edge.regulator]) == 0)
      study.hubs.push_back(contrast.rows[edge.regulator]);
  }
  for (std::size_t term = 0; term < terms; ++term) {
    GeneSet& set = study.library.emplace_back();
    set.name = fmt::format("TERM:{}", study.library.size());
    set.description = term == 0 ? "planted pathway of the hubs"
                                : fmt::format("random pathway {}", study.library.size());
    if (term == 0) set.genes = study.hubs;
    for (std::size_t i = 0; i < (term == 0 ? 4 : 40); ++i)
      set.genes.push_back(contrast.rows[below(contrast.rows.size(), random.block(term, i)[0])]);
  }
}

}  // namespace

std::vector<std::string> planted_genes(const SimulatedPair& pair, std::size_t binet) {
  std::set<std::string> genes;
  for (const std::uint32_t row : pair.truth[binet].tumor) genes.insert(pair.tumor.rows[row]);
  for (const std::uint32_t row : pair.truth[binet].stroma) genes.insert(pair.stroma.rows[row]);
  return {genes.begin(), genes.end()};
}

SimulatedStudy simulate_study(std::uint64_t seed) {
  const auto stream = [seed](StudyDraw purpose) {
    return RandomStream(seed, static_cast<std::uint64_t>(purpose));
  };
  SimulatedStudy study;
  study.pair = simulate_pair({.genes = study_genes, .binets = 6, .seed = seed});
  study.prognostic = 2;

  std::set<std::string> taken;
  std::vector<GeneSet> prognostic;
  for (std::size_t binet = 0; binet < study.pair.truth.size(); ++binet) {
    const std::vector<std::string> genes = planted_genes(study.pair, binet);
    taken.insert(genes.begin(), genes.end());
    if (binet < study.prognostic) prognostic.push_back({.name = "", .genes = genes});
  }
  std::vector<std::string> spare;
  for (const std::uint32_t row : shuffled(stream(StudyDraw::spare_genes), study_genes)) {
    if (!taken.contains(study.pair.tumor.rows[row])) spare.push_back(study.pair.tumor.rows[row]);
  }
  study.signature = {.name = "known signature",
                     .genes = {spare.begin(), spare.begin() + study_set_size}};
  study.connector = spare[study_set_size];
  prognostic.push_back(study.signature);

  study.cohorts = {cohort_with(prognostic, 300, 'D', (2 * seed) + 1),
                   cohort_with(prognostic, 200, 'V', (2 * seed) + 2)};
  study.library = simulated_terms(study.pair, stream(StudyDraw::terms));
  study.interactions = simulated_interactions(study, spare.back(), stream(StudyDraw::interactions));
  add_contrast(study, seed, stream(StudyDraw::network_terms));
  return study;
}

}  // namespace binet
