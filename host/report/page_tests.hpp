#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "common/log_rank.hpp"
#include "report/page_json.hpp"

namespace binet {

/// The tests of sets, and what they share: cohorts and random sets.
class TestWriter {
 public:
  explicit TestWriter(PageJson& page) : page_(page) {
    page["testFields"] = {"found",  "high",      "low",    "chi2",       "p",         "q",
                          "hr",     "hrLow",     "hrHigh", "adjustedHr", "adjustedP", "randomP",
                          "random", "stability", "groups", "note",       "validation"};
    page["random"] = PageJson::array();
  }

  /// Patients come by time and without their ids.
  void add_cohorts(const Contents& contents) {
    const StoredSurvival& survival = *contents.survival;
    const Settings& options = contents.record("survive")->options;
    page_["alpha"] = survival.alpha;
    page_["train"] = survival.train;
    for (std::size_t i = 0; i < survival.cohorts.size(); ++i) {
      const std::vector<Outcome>& outcomes = survival.cohorts[i].outcomes;
      std::vector<std::uint32_t>& order = orders_.emplace_back(outcomes.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](std::uint32_t p) { return outcomes[p].time; });
      PageJson times = PageJson::array();
      for (const std::uint32_t p : order) times.push_back(outcomes[p].time);
      const std::string column = text_in(options, fmt::format("cohort.{}.time", i + 1));
      const Tally& tally = contents.tallies[i];
      const CohortScreen& screen = survival.result.screens[i];
      page_["cohorts"].push_back(
          {{"name", survival.cohorts[i].name},
           {"timeLabel", column.empty() ? text_in(options, "time") : column},
           {"times", std::move(times)},
           {"events", packed(order, [&](std::uint32_t p) { return outcomes[p].event; })},
           {"tested", tally.tested},
           {"significant", tally.significant},
           {"discoveries", tally.discoveries},
           {"beyondRandom", tally.beyond_random},
           {"expected", brief(tally.expected)},
           {"countP", brief(screen.count_p)},
           {"leastP", brief(tally.best ? screen.tests[*tally.best].groups.log10_p : not_available)},
           {"best", tally.best ? survival.result.sets[*tally.best].name : ""}});
    }
  }

  PageJson set(const StoredSurvival& survival, std::size_t set) {
    PageJson tests = PageJson::array();
    for (std::size_t i = 0; i < std::min(orders_.size(), survival.cohorts.size()); ++i) {
      if (survival.cohorts[i].outcomes.size() == orders_[i].size())
        tests.push_back(test_json(survival.result.screens[i], set, orders_[i]));
    }
    return {{"name", survival.result.sets[set].name},
            {"genes", survival.result.sets[set].genes},
            {"tests", std::move(tests)}};
  }

  /// Of the random sets that were added since the last call.
  std::size_t new_bytes() { return std::exchange(new_bytes_, 0); }

 private:
  template <class Bit>
  static std::string packed(std::span<const std::uint32_t> order, const Bit& bit) {
    std::vector<std::uint8_t> bytes((order.size() + 7) / 8);
    for (std::size_t i = 0; i < order.size(); ++i)
      bytes[i / 8] |= (bit(order[i]) ? 1 : 0) << (i % 8);
    return base64(bytes);
  }

  PageJson random_sets(const std::vector<double>& draws) {
    const auto [known, fresh] = random_places_.try_emplace(&draws, page_["random"].size());
    if (fresh) {
      PageJson& scores = page_["random"].emplace_back(PageJson::array());
      for (const double chi2 : draws) {
        if (!std::isnan(chi2)) scores.push_back(std::lround(100 * std::sqrt(chi2)));
      }
      new_bytes_ += 4 * draws.size();
    }
    return known->second;
  }

  PageJson test_json(const CohortScreen& screen, std::size_t set,
                     std::span<const std::uint32_t> order) {
    const SurvivalTest& test = screen.tests[set];
    const Comparison& groups = test.groups;
    PageJson validation;
    if (!screen.validations.empty() && !std::isnan(screen.validations[set].concordance)) {
      const Validation& tried = screen.validations[set];
      validation = {brief(tried.concordance), brief(tried.groups.hazard_ratio),
                    brief(tried.groups.log10_p)};
    }
    const auto high_risk = [&](std::uint32_t p) { return bit_of(test.high_risk.data(), p) != 0; };
    return {test.genes_found,
            groups.n_high,
            groups.n_low,
            brief(groups.chi2),
            brief(groups.log10_p),
            brief(test.log10_q),
            brief(groups.hazard_ratio),
            brief(groups.hr_low),
            brief(groups.hr_high),
            brief(test.adjusted_hr),
            brief(test.log10_adjusted_p),
            brief(test.random_p),
            test.random_class < 0 ? PageJson() : random_sets(screen.random_chi2[test.random_class]),
            brief(test.bootstrap.agreement),
            test.high_risk.empty() ? "" : packed(order, high_risk),
            test.note,
            std::move(validation)};
  }

  PageJson& page_;
  std::vector<std::vector<std::uint32_t>> orders_;
  std::map<const std::vector<double>*, std::size_t> random_places_;
  std::size_t new_bytes_ = 0;
};

}  // namespace binet
