#include "report/contents.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/stored_table.hpp"
#include "io/sweep_results.hpp"
#include "stats/tails.hpp"

namespace binet {
namespace {

namespace fs = std::filesystem;

StoredMerge read_merge(const fs::path& folder) {
  StoredMerge merged;
  merged.macros = read_networks(folder, "merge", WithProfiles::no);
  const ResultStore store(folder, "merge");
  merged.leaves = store.file().read<std::uint32_t>("leaves");
  const StoredTable joins(store, "joins", "density");
  const std::size_t nodes = merged.leaves.size() + joins.rows();
  const std::vector<double> densities = joins.reals("density");
  const std::vector<double> left = joins.reals("left");
  const std::vector<double> right = joins.reals("right");
  for (std::size_t i = 0; i < joins.rows(); ++i) {
    store.require(std::min(left[i], right[i]) >= 0 &&
                      std::max(left[i], right[i]) < static_cast<double>(merged.leaves.size() + i),
                  "joins");
    merged.joins.push_back(
        {static_cast<std::uint32_t>(left[i]), static_cast<std::uint32_t>(right[i]), densities[i]});
  }
  const StoredTable macros(store, "macro", "density");
  merged.nodes = store.indices("macro/node", nodes);
  merged.significant_shares = macros.reals("significant_share");
  const StoredLists members = macros.lists("binets");
  store.require(merged.nodes.size() == macros.rows() && members.ids.size() == merged.leaves.size(),
                "macro");
  for (std::size_t row = 0; row < macros.rows(); ++row) {
    std::vector<std::uint32_t>& numbers = merged.members.emplace_back();
    for (const std::uint32_t leaf : members[row]) numbers.push_back(merged.leaves[leaf]);
  }
  return merged;
}

/// GO has an accession as its name, and Reactome and MSigDB have one or a link as the description.
std::string term_label(const std::string& name, const std::string& description) {
  const std::size_t colon = name.find(':');
  const bool accession = colon != std::string::npos && parse_number(name.substr(colon + 1));
  if (accession && !description.empty()) return description;
  std::string label = name;
  const auto joined_by = [&](char mark) {
    return name.find(' ') == std::string::npos && std::ranges::count(name, mark) > 0;
  };
  if (!joined_by('_')) {
    if (joined_by('-')) std::ranges::replace(label, '-', ' ');
    return label;
  }
  // MSigDB writes in capitals. Short words and those with digits are mostly symbols, and keep them.
  label.clear();
  for (const auto part : std::views::split(name, '_')) {
    const std::string word(part.begin(), part.end());
    const bool symbol = (word.size() <= 4 && word != "VIA" && word != "LATE") ||
                        word.find_first_of("0123456789") != std::string::npos;
    label += (label.empty() ? "" : " ") + (symbol ? word : lowercase(word));
  }
  label[0] = name[0];
  return label;
}

constexpr std::size_t most_terms = 6000;

/// By rising p.
std::vector<ShownTerm> best_terms(const StoredTable& table) {
  const StoredLabels sets = table.labels("set");
  const StoredLabels sides = table.labels("side");
  const StoredLabels libraries = table.labels("library");
  const std::vector<double> p = table.log10("p");

  // The first term of each list, then the second, and so on; BiNets yield to the other sets.
  constexpr std::size_t most_of_a_list = 10;
  std::vector<std::tuple<bool, std::size_t, double, std::size_t>> ranked;
  for (std::size_t row = 0, rank = 0; row < table.rows(); ++row) {
    const auto same = [row](const StoredLabels& labels) {
      return labels.codes[row] == labels.codes[row - 1];
    };
    rank = row > 0 && same(sets) && same(sides) && same(libraries) ? rank + 1 : 0;
    if (rank < most_of_a_list)
      ranked.emplace_back(sets[row].starts_with("BiNet"), rank, p[row], row);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most_terms));
  std::ranges::sort(ranked, {}, [](const auto& entry) {
    return std::pair(std::get<2>(entry), std::get<3>(entry));
  });

  const StoredLabels names = table.labels("term");
  const StoredLabels descriptions = table.labels("description");
  const std::vector<double> overlaps = table.reals("overlap");
  const std::vector<double> sizes = table.reals("term_size");
  const std::vector<double> q = table.log10("q");
  const StoredLists genes = table.lists("genes");
  std::vector<ShownTerm> terms;
  terms.reserve(ranked.size());
  for (const auto& [yields, rank, log10_p, row] : ranked) {
    terms.push_back({sets[row], sides[row], libraries[row], names[row],
                     term_label(names[row], descriptions[row]), overlaps[row], sizes[row], log10_p,
                     q[row], genes.texts(row)});
  }
  return terms;
}

void read_terms(const fs::path& folder, Contents& contents) {
  const ResultStore store(folder, "enrich");
  const StoredTable table(store, "enrichment", "overlap");
  contents.all_terms = table.rows();
  contents.terms = best_terms(table);
  contents.terms_cut = contents.terms.size() == most_terms;
  contents.pathways = best_terms(StoredTable(store, "pathways", "overlap"));
}

void read_connections(const fs::path& folder, Contents& contents) {
  const ResultStore store(folder, "connect");
  contents.chosen_in = store.file().attribute("chosen_in").value_or("");
  const StoredTable sets(store, "sets", "set");
  const StoredLists genes = sets.lists("genes");
  const StoredLists edges = sets.lists("edges");
  const StoredTable table(store, "connectors", "set");
  const std::vector<std::string> owners = table.texts("set");
  const std::vector<std::string> names = table.texts("connector");
  const std::vector<double> degrees = table.reals("degree");
  const std::vector<double> p = table.log10("p");
  const std::vector<double> q = table.log10("q");
  const StoredLists neighbours = table.lists("genes");
  std::size_t row = 0;
  for (const std::string& name : sets.texts("set")) {
    const std::size_t set = contents.connections.size();
    contents.connections.push_back({name, genes.texts(set), edges.texts(set), {}});
    for (; row < table.rows() && owners[row] == name; ++row)
      contents.connections.back().connectors.push_back(
          {names[row], neighbours.texts(row), degrees[row], p[row], q[row]});
  }
}

/// For each size of set, the share of its random sets that are significant.
std::vector<double> random_rates(const CohortScreen& screen, double alpha) {
  std::vector<double> rates;
  for (const std::vector<double>& draws : screen.random_chi2) {
    const auto results =
        std::ranges::count_if(draws, [](double chi2) { return !std::isnan(chi2); });
    const auto hits = std::ranges::count_if(
        draws, [&](double chi2) { return log10_chi2_tail(chi2) < std::log10(alpha); });
    rates.push_back(results == 0 ? not_available
                                 : static_cast<double>(hits) / static_cast<double>(results));
  }
  return rates;
}

Tally tally_of(const CohortScreen& screen, std::span<const std::size_t> sets, double alpha) {
  const std::vector<double> rates = random_rates(screen, alpha);
  Tally tally;
  double expected = 0;
  double compared = 0;
  for (const std::size_t set : sets) {
    const SurvivalTest& test = screen.tests[set];
    if (std::isnan(test.groups.chi2)) continue;
    const bool discovery = test.log10_q < std::log10(alpha);
    ++tally.tested;
    tally.significant += test.groups.log10_p < std::log10(alpha) ? 1 : 0;
    tally.discoveries += discovery ? 1 : 0;
    tally.beyond_random += discovery && test.random_p < alpha ? 1 : 0;
    if (!tally.best || test.groups.chi2 > screen.tests[*tally.best].groups.chi2) tally.best = set;
    if (test.random_class < 0 || std::isnan(rates[test.random_class])) continue;
    expected += rates[test.random_class];
    ++compared;
  }
  if (compared > 0) tally.expected = expected / compared * static_cast<double>(tally.tested);
  if (sets.size() == screen.tests.size()) tally.expected = screen.expected_significant;
  return tally;
}

void sort_out_sets(Contents& contents) {
  const StoredSurvival& survival = *contents.survival;
  std::vector<bool> is_binet(survival.result.sets.size());
  for (std::size_t i = 0; contents.mined && i < contents.mined->networks.size(); ++i) {
    if (!contents.mined->networks[i].kept) continue;
    if (const std::optional<std::size_t> set = survival.find(contents.mined->gene_set(i))) {
      contents.set_of_binet[i] = *set;
      is_binet[*set] = true;
    }
  }
  for (std::size_t set = 0; set < is_binet.size(); ++set) {
    if (!is_binet[set]) contents.other_sets.push_back(set);
    if (is_binet[set] || !contents.mined) contents.screened_sets.push_back(set);
  }
  for (const CohortScreen& screen : survival.result.screens)
    contents.tallies.push_back(tally_of(screen, contents.screened_sets, survival.alpha));
}

void read_stage(const fs::path& folder, const std::string& stage, Contents& contents) {
  contents.records.emplace_back(stage, read_run_record(folder));
  if (stage == "mine") contents.mined = read_networks(folder, stage, WithProfiles::yes);
  if (stage == "survive") contents.survival = read_survival(folder);
  if (stage == "sweep") contents.swept = read_sweep_grid(folder);
  if (stage == "merge") contents.merged = read_merge(folder);
  if (stage == "netsam") contents.netsam = read_netsam(folder);
  if (stage == "enrich") read_terms(folder, contents);
  if (stage == "connect") read_connections(folder, contents);
  if (stage == "survive-connectors") contents.connector_survival = read_survival(folder);
}

}  // namespace

const RunRecord* Contents::record(std::string_view stage) const {
  const auto found =
      std::ranges::find_if(records, [&](const auto& entry) { return entry.first == stage; });
  return found == records.end() ? nullptr : &found->second;
}

Contents read_contents(const fs::path& folder) {
  Contents contents;
  // A study that is being written has no record yet.
  const std::string command =
      files_of_result(folder).empty() ? "run" : read_run_record(folder).command;
  if (command != "run" && command != "demo") read_stage(folder, command, contents);
  for (const char* stage :
       {"mine", "survive", "sweep", "merge", "connect", "survive-connectors", "netsam", "enrich"}) {
    if ((command != "run" && command != "demo") || !fs::is_directory(folder / stage)) continue;
    if (read_run_record(folder / stage).recipe.empty()) {
      throw InputError((folder / stage).string() +
                       " was replaced after the study ran, and so does not belong with its other "
                       "stages. Report it alone, or run the study again");
    }
    read_stage(folder / stage, stage, contents);
  }
  if (contents.records.empty()) throw InputError(folder.string() + " has lost all of its stages");
  if (contents.survival) sort_out_sets(contents);
  return contents;
}

}  // namespace binet
