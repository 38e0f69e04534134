#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/wording.hpp"
#include "report/doubts.hpp"
#include "report/findings.hpp"
#include "survival/compare.hpp"

namespace binet {
namespace {

class SurvivalWriter {
 public:
  SurvivalWriter(const Contents& contents, Findings& findings)
      : contents_(contents),
        survival_(*contents.survival),
        findings_(findings),
        noun_(contents.mined ? "BiNet" : "gene set") {}

  void write() {
    if (contents_.screened_sets.empty()) return;
    const auto any = [&](std::size_t Tally::* count) {
      return std::ranges::any_of(contents_.tallies,
                                 [&](const Tally& tally) { return tally.*count > 0; });
    };
    if (any(&Tally::tested)) any(&Tally::discoveries) ? add_hits() : add_no_hits();
    add_validation();
    add_chosen();
    add_doubts();
    add_untested(any(&Tally::tested));
  }

 private:
  /// Lists describe(tally, screen, cohort) for the cohorts for which it is not empty.
  template <class Describe>
  [[nodiscard]] std::vector<std::string> by_cohort(const Describe& describe) const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < survival_.cohorts.size(); ++i) {
      const std::string text =
          describe(contents_.tallies[i], survival_.result.screens[i], survival_.cohorts[i]);
      if (!text.empty()) parts.push_back(fmt::format("{}: {}", survival_.cohorts[i].name, text));
    }
    return parts;
  }

  void add_hits() {
    const auto parts =
        by_cohort([](const Tally& tally, const CohortScreen&, const Cohort&) -> std::string {
          if (tally.discoveries == 0) return "";
          return fmt::format("{} of {}{}", grouped(tally.discoveries), grouped(tally.tested),
                             std::isnan(tally.expected)
                                 ? ""
                                 : fmt::format(", of which {} beat random gene sets",
                                               grouped(tally.beyond_random)));
        });
    findings_.results.push_back(
        {fmt::format("Some {}s separate patients by outcome, in {} of {}.", noun_, parts.size(),
                     counted(survival_.cohorts.size(), "cohort")),
         fmt::format("These have q < {}, which allows for the number of tests:", survival_.alpha),
         first_few(parts)});
  }

  void add_no_hits() {
    const auto parts = by_cohort([&](const Tally& tally, const CohortScreen&,
                                     const Cohort& cohort) {
      const double by_chance = survival_.alpha * static_cast<double>(tally.tested);
      return fmt::format("{} of {} reach p < {} with {}, where {} would give {:.1f}",
                         grouped(tally.significant), grouped(tally.tested), survival_.alpha,
                         counted(std::ranges::count_if(cohort.outcomes, &Outcome::event), "event"),
                         std::isnan(tally.expected) ? "chance" : "random gene sets",
                         std::isnan(tally.expected) ? by_chance : tally.expected);
    });
    findings_.results.push_back(
        {fmt::format("No {} is significant for outcome, once the number of tests is allowed for.",
                     noun_),
         fmt::format(
             "None has q < {}. Either there is no effect, or the events are too few to show it.",
             survival_.alpha),
         first_few(parts)});
  }

  void add_validation() {
    const auto training = std::ranges::find(survival_.cohorts, survival_.train, &Cohort::name);
    if (training == survival_.cohorts.end()) return;
    const CohortScreen& trained = survival_.result.screens[training - survival_.cohorts.begin()];
    const double bar = std::log10(survival_.alpha);
    const auto parts = by_cohort([&](const Tally&, const CohortScreen& screen, const Cohort&) {
      std::size_t tried = 0;
      std::size_t held = 0;
      for (const std::size_t set : contents_.screened_sets) {
        if (screen.validations.empty() || !(trained.tests[set].groups.log10_p < bar)) continue;
        const Comparison& groups = screen.validations[set].groups;
        tried += std::isnan(screen.validations[set].concordance) ? 0 : 1;
        held += groups.log10_p < bar && groups.hazard_ratio > 1 ? 1 : 0;
      }
      return tried == 0 ? ""
                        : fmt::format("{} of {} hold, in the same direction", grouped(held),
                                      grouped(tried));
    });
    if (parts.empty()) return;
    findings_.results.push_back(
        {fmt::format("The risk rules from {} were tried on other patients.", survival_.train),
         fmt::format(
             "The {}s overlap, and so do not confirm each other. Of those with p < {} there:",
             noun_, survival_.alpha),
         first_few(parts)});
  }

  void add_chosen() {
    std::map<std::string, std::size_t> counts;
    for (const SurvivalTest& test : survival_.result.screens[0].tests) {
      if (const std::size_t at = test.note.find(chosen_note); at != std::string::npos)
        ++counts[test.note.substr(at)];
    }
    std::vector<std::string> items;
    items.reserve(counts.size());
    for (const auto& [note, count] : counts) items.push_back(counted(count, "set") + ' ' + note);
    if (items.empty()) return;
    findings_.warnings.push_back({"Some sets were chosen after seeing outcomes.",
                                  "Their p-values prove nothing in any cohort that shares patients "
                                  "with those that chose them.",
                                  first_few(items)});
  }

  void add_doubts() {
    const auto like_random = by_cohort([](const Tally& tally, const CohortScreen&, const Cohort&) {
      return !random_sets_give_half(tally.significant, tally.expected)
                 ? ""
                 : fmt::format("{} random hits against {}", approximate(tally.expected),
                               grouped(tally.significant));
    });
    if (!like_random.empty()) {
      findings_.warnings.push_back(
          {fmt::format("Random gene sets give at least half as many hits as the {}s.", noun_),
           "A small p alone says little here. Look at a set's place among the random ones.",
           first_few(like_random)});
    }
    const auto like_shuffles =
        by_cohort([&](const Tally& tally, const CohortScreen& screen, const Cohort&) {
          return tally.significant > 0 &&
                         shuffles_give_as_many(tally.discoveries, screen.count_p, survival_.alpha)
                     ? fmt::format("{:.0f}% of the shuffles", 100 * screen.count_p)
                     : "";
        });
    if (!like_shuffles.empty()) {
      findings_.warnings.push_back({"Shuffled outcomes often give as many hits.",
                                    "Take the hits of these cohorts for chance.",
                                    first_few(like_shuffles)});
    }
  }

  void add_untested(bool some_tested) {
    const auto parts = by_cohort([&](const Tally& tally, const CohortScreen&, const Cohort&) {
      const std::size_t left = contents_.screened_sets.size() - tally.tested;
      return left == 0
                 ? ""
                 : fmt::format("{} of {}", grouped(left), grouped(contents_.screened_sets.size()));
    });
    std::string example;
    for (const CohortScreen& screen : survival_.result.screens) {
      for (const std::size_t set : contents_.screened_sets) {
        if (example.empty() && std::isnan(screen.tests[set].groups.chi2))
          example = screen.tests[set].note;
      }
    }
    if (parts.empty()) return;
    (some_tested ? findings_.warnings : findings_.results)
        .push_back({some_tested ? fmt::format("Some {}s could not be tested.", noun_)
                                : fmt::format("No {} could be tested for outcome.", noun_),
                    fmt::format("Each has its reason, such as: {}.", example), first_few(parts)});
  }

  const Contents& contents_;
  const StoredSurvival& survival_;
  Findings& findings_;
  std::string noun_;
};

}  // namespace

void add_survival_findings(const Contents& contents, Findings& findings) {
  SurvivalWriter(contents, findings).write();
}

}  // namespace binet
