#include "io/stored_survival.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "binet/error.hpp"
#include "common/log_rank.hpp"
#include "core/wording.hpp"
#include "io/run_record.hpp"
#include "io/stored_table.hpp"
#include "prepare/genes.hpp"
#include "survival/sets.hpp"

namespace binet {
namespace {

/// The columns that tests and validations share.
template <class Result>
void read_comparisons(const StoredTable& table, const std::vector<Result*>& results) {
  std::vector<std::string> notes = table.texts("note");
  std::vector<Comparison*> groups;
  for (Result* result : results) {
    result->note = std::move(notes[groups.size()]);
    groups.push_back(&result->groups);
  }
  fill_from(table.reals("n_high"), groups, &Comparison::n_high);
  fill_from(table.reals("n_low"), groups, &Comparison::n_low);
  fill_from(table.reals("chi2"), groups, &Comparison::chi2);
  fill_from(table.reals("log10_p"), groups, &Comparison::log10_p);
  fill_from(table.reals("hazard_ratio"), groups, &Comparison::hazard_ratio);
  fill_from(table.reals("hr_low"), groups, &Comparison::hr_low);
  fill_from(table.reals("hr_high"), groups, &Comparison::hr_high);
}

void read_tests(const ResultStore& store, StoredSurvival& stored) {
  const StoredTable table(store, "survival", "set");
  const std::size_t sets = table.rows() / stored.cohorts.size();
  store.require(sets * stored.cohorts.size() == table.rows(), "survival");
  const std::vector<std::string> names = table.texts("set");
  const std::vector<double> genes = table.reals("genes");
  const std::vector<std::int64_t> digests = store.file().contains("set_digests")
                                                ? store.file().read<std::int64_t>("set_digests")
                                                : std::vector<std::int64_t>(sets);
  store.require(digests.size() == sets, "set_digests");
  for (std::size_t set = 0; set < sets; ++set) {
    const std::string& name = names[set];
    stored.result.sets.push_back({.name = name,
                                  .genes = as_count(genes[set]),
                                  .digest = static_cast<std::uint64_t>(digests[set])});
    stored.positions.emplace(name, set);
    if (name.find('#') != std::string::npos)
      stored.positions.emplace(name.substr(0, name.rfind('#')), set);
  }

  const std::vector<double> stable = table.reals("boot_significant");
  const std::vector<double> agreement = table.reals("boot_agreement");
  std::vector<SurvivalTest*> tests;
  for (CohortScreen& screen : stored.result.screens) {
    screen.tests.resize(sets);
    for (SurvivalTest& test : screen.tests) {
      test.bootstrap.significant = stable[tests.size()];
      test.bootstrap.agreement = agreement[tests.size()];
      tests.push_back(&test);
    }
  }
  read_comparisons(table, tests);
  fill_from(table.reals("genes_found"), tests, &SurvivalTest::genes_found);
  fill_from(table.log10("q"), tests, &SurvivalTest::log10_q);
  fill_from(table.reals("adjusted_hr"), tests, &SurvivalTest::adjusted_hr);
  fill_from(table.log10("adjusted_p"), tests, &SurvivalTest::log10_adjusted_p);
  fill_from(table.reals("random_p"), tests, &SurvivalTest::random_p);
}

void read_validations(const ResultStore& store, StoredSurvival& stored) {
  const StoredTable table(store, "validation", "set");
  std::vector<Validation*> validations;
  for (std::size_t i = 0; i < stored.cohorts.size(); ++i) {
    if (stored.cohorts[i].name == stored.train) continue;
    stored.result.screens[i].validations.resize(stored.result.sets.size());
    for (Validation& validation : stored.result.screens[i].validations)
      validations.push_back(&validation);
  }
  store.require(validations.size() == table.rows(), "validation");
  read_comparisons(table, validations);
  fill_from(table.reals("concordance"), validations, &Validation::concordance);
}

void read_cohort_table(const ResultStore& store, StoredSurvival& stored) {
  const StoredTable table(store, "cohorts", "cohort");
  store.require(table.rows() > 0, "cohorts");
  stored.result.screens.resize(table.rows());
  std::vector<CohortScreen*> screens;
  for (std::string& name : table.texts("cohort")) {
    screens.push_back(&stored.result.screens[screens.size()]);
    stored.cohorts.emplace_back().name = std::move(name);
  }
  fill_from(table.reals("tested"), screens, &CohortScreen::tested);
  fill_from(table.reals("significant"), screens, &CohortScreen::significant);
  fill_from(table.reals("significant_q"), screens, &CohortScreen::discoveries);
  fill_from(table.reals("random_expected"), screens, &CohortScreen::expected_significant);
  fill_from(table.reals("permutation_p"), screens, &CohortScreen::count_p);
}

void read_random_sets(const ResultStore& store, const std::string& group, CohortScreen& screen) {
  if (!store.file().contains(group + "/random_class")) return;
  const Shape shape = store.file().shape(group + "/random_chi2");
  const std::vector<double> draws = store.file().read<double>(group + "/random_chi2");
  const auto classes = store.file().read<std::int32_t>(group + "/random_class");
  store.require(shape.size() == 2 && classes.size() == screen.tests.size(), group);
  for (auto row = draws.begin(); row != draws.end(); row += std::ptrdiff_t(shape[1]))
    screen.random_chi2.emplace_back(row, row + std::ptrdiff_t(shape[1]));
  for (std::size_t set = 0; set < classes.size(); ++set) {
    store.require(classes[set] < std::ssize(screen.random_chi2), group);
    screen.tests[set].random_class = classes[set];
  }
}

void read_patients(const ResultStore& store, const std::string& group, Cohort& cohort,
                   CohortScreen& screen) {
  const StoredTable patients(store, group, "ids");
  cohort.patients = patients.texts("ids");
  const std::vector<double> times = patients.reals("time");
  const std::vector<double> events = patients.reals("event");
  for (std::size_t i = 0; i < times.size(); ++i)
    cohort.outcomes.push_back({.time = times[i], .event = events[i] != 0});

  const std::size_t words = word_count(patients.rows());
  const std::vector<std::uint32_t> bits = store.file().read<std::uint32_t>(group + "/high_risk");
  store.require(bits.size() == words * screen.tests.size(), group);
  for (std::size_t set = 0; set < screen.tests.size(); ++set) {
    SurvivalTest& test = screen.tests[set];
    if (test.groups.n_high == 0) continue;
    const auto row = std::span(bits).subspan(set * words, words);
    test.high_risk.assign(row.begin(), row.end());
  }
  read_random_sets(store, group, screen);
}

}  // namespace

std::optional<std::size_t> StoredSurvival::find(const GeneSet& set) const {
  const auto [first, last] = positions.equal_range(set.name);
  if (first == last) return std::nullopt;
  const std::vector<std::string> genes = distinct_genes(set.genes);
  for (auto named = first; named != last; ++named) {
    const TestedSet& tested = result.sets[named->second];
    if (tested.genes == genes.size() && (tested.digest == 0 || tested.digest == digest_of(genes)))
      return named->second;
  }
  throw InputError(fmt::format("{} tested other sets than these: its {} has other genes",
                               folder.string(), shown(set.name)));
}

StoredSurvival read_survival(const std::filesystem::path& folder) {
  const ResultStore store(folder, "survive");
  const Settings options = read_run_record(folder).options;
  StoredSurvival stored{.folder = folder,
                        .cohorts = {},
                        .result = {},
                        .alpha = number_in(options, "alpha"),
                        .train = text_in(options, "train"),
                        .positions = {}};
  read_cohort_table(store, stored);
  read_tests(store, stored);
  if (!stored.train.empty()) read_validations(store, stored);
  for (std::size_t i = 0; i < stored.cohorts.size(); ++i) {
    read_patients(store, fmt::format("patients/{}", i + 1), stored.cohorts[i],
                  stored.result.screens[i]);
  }
  return stored;
}

}  // namespace binet
