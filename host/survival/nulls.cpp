#include "survival/nulls.hpp"

#include <algorithm>
#include <array>

#include <cmath>
#include <map>
#include <numeric>

#include "stats/tails.hpp"
#include "survival/compare.hpp"

namespace binet {
namespace {

/// Tests of one size and universe, which share their draws.
struct SizeClass {
  std::span<const std::uint32_t> universe;
  std::size_t size = 0;
  std::vector<std::size_t> sets;
  std::vector<std::size_t> reached;  ///< for each, the draws that are at least as significant
  std::size_t results = 0;
  std::size_t hits = 0;
};

/// Floyd's sample without replacement.
std::vector<std::uint32_t> draw_rows(const SizeClass& kind, const RandomStream& random,
                                     std::uint64_t draw) {
  std::vector<bool> taken(kind.universe.size());
  std::vector<std::uint32_t> rows;
  rows.reserve(kind.size);
  for (auto last = static_cast<std::uint32_t>(kind.universe.size() - kind.size);
       last < kind.universe.size(); ++last) {
    std::uint32_t choice = below(last + 1, random.block(draw, rows.size(), draw_genes)[0]);
    if (taken[choice]) choice = last;
    taken[choice] = true;
    rows.push_back(kind.universe[choice]);
  }
  return rows;
}

std::vector<SizeClass> size_classes(const MatchedSets& matched, CohortScreen& screen) {
  std::map<std::pair<std::size_t, std::size_t>, SizeClass> classes;
  for (std::size_t index = 0; index < matched.sets.size(); ++index) {
    const MatchedSet& set = matched.sets[index];
    if (std::isnan(screen.tests[index].groups.chi2)) continue;
    if (set.rows.size() > matched.universes[set.universe].size()) {
      add_note(screen.tests[index].note,
               "no random sets: the universe has fewer measured genes than the set");
      continue;
    }
    SizeClass& kind = classes[{set.rows.size(), set.universe}];
    kind.universe = matched.universes[set.universe];
    kind.size = set.rows.size();
    kind.sets.push_back(index);
    kind.reached.push_back(0);
  }
  std::vector<SizeClass> list;
  list.reserve(classes.size());
  for (auto& [key, kind] : classes) list.push_back(std::move(kind));
  return list;
}

/// The least chi-square with p < alpha, found by bisection so that it agrees with the printed p.
double critical_chi2(double alpha) {
  double low = 0;
  double high = 2000;
  for (int step = 0; step < 100; ++step) {
    const double middle = std::midpoint(low, high);
    (log10_chi2_tail(middle) < std::log10(alpha) ? high : low) = middle;
  }
  return high;
}

/// The splits of a screen, patient by patient, so that one walk takes the log-rank sums of many.
class SplitPanel {
 public:
  static constexpr std::size_t width = 64;

  SplitPanel(std::span<const SurvivalTest* const> tests, std::size_t patients)
      : members_(patients) {
    for (std::size_t lane = 0; lane < tests.size(); ++lane) {
      for (std::uint32_t p = 0; p < patients; ++p)
        members_[p][lane] = bit_of(tests[lane]->high_risk.data(), p);
    }
  }

  /// How many splits reach `chi2`, if patient `dealt[i]` has exit i.
  [[nodiscard]] std::size_t count_reaching(double chi2, std::span<const Exit> exits,
                                           std::span<const std::uint32_t> dealt) const {
    std::array<std::int32_t, width> members{};
    std::array<std::int32_t, width> observed{};
    std::array<double, width> expected{};
    std::array<double, width> variance{};
    int events = 0;
    for (std::size_t i = 0; i < exits.size(); ++i) {
      const std::array<std::uint8_t, width> row = members_[dealt[i]];
      for (std::size_t lane = 0; lane < width; ++lane) members[lane] += row[lane];
      if (exits[i].event != 0) {
        ++events;
        for (std::size_t lane = 0; lane < width; ++lane) observed[lane] += row[lane];
      }
      if (exits[i].ends_time == 0 || events == 0) continue;
      const EventTime time(static_cast<double>(i + 1), std::exchange(events, 0));
      for (std::size_t lane = 0; lane < width; ++lane) {
        expected[lane] += time.expected(members[lane]);
        variance[lane] += time.variance(members[lane]);
      }
    }
    std::size_t count = 0;
    for (std::size_t lane = 0; lane < width; ++lane) {
      const LogRank sums{.excess = observed[lane] - expected[lane], .variance = variance[lane]};
      count += sums.defined() && sums.chi2() >= chi2 ? 1 : 0;
    }
    return count;
  }

 private:
  std::vector<std::array<std::uint8_t, width>> members_;
};

}  // namespace

void compare_with_random_sets(const MatchedSets& matched, const SurviveOptions& options,
                              SplitRunner& runner, CohortScreen& screen) {
  const std::size_t draws = options.random_sets;
  if (draws == 0) return;
  std::vector<SizeClass> classes = size_classes(matched, screen);
  std::size_t genes = 0;
  for (const SizeClass& kind : classes) genes += kind.size * draws;

  constexpr std::size_t kept_draws = 200;
  screen.random_chi2.resize(classes.size());
  const double critical = critical_chi2(options.alpha);
  runner.run(
      {.stage = "random sets", .count = classes.size() * draws, .units = genes},
      [&](std::size_t i) {
        const SizeClass& kind = classes[i / draws];
        return SplitTest{.genes = draw_rows(kind, RandomStream(options.seed, kind.size), i % draws),
                         .key = kind.size,
                         .replicate = i % draws,
                         .resample = {}};
      },
      [](std::size_t /*i*/, const Resample& /*none*/, const Split& split) {
        return split.log_rank.defined() ? split.log_rank.chi2() : not_available;
      },
      [&](std::size_t i, double chi2) {
        if (i % draws < kept_draws) screen.random_chi2[i / draws].push_back(chi2);
        if (std::isnan(chi2)) return;
        SizeClass& kind = classes[i / draws];
        ++kind.results;
        kind.hits += chi2 >= critical ? 1 : 0;
        for (std::size_t member = 0; member < kind.sets.size(); ++member) {
          kind.reached[member] += chi2 >= screen.tests[kind.sets[member]].groups.chi2 ? 1 : 0;
        }
      });

  double expected = 0;
  std::size_t compared = 0;
  for (const SizeClass& kind : classes) {
    for (std::size_t member = 0; member < kind.sets.size(); ++member) {
      SurvivalTest& test = screen.tests[kind.sets[member]];
      test.random_class = static_cast<std::int32_t>(&kind - classes.data());
      test.random_p =
          static_cast<double>(1 + kind.reached[member]) / static_cast<double>(1 + kind.results);
    }
    if (kind.results == 0) continue;
    expected +=
        static_cast<double>(kind.sets.size() * kind.hits) / static_cast<double>(kind.results);
    compared += kind.sets.size();
  }
  // A set with no draws of its own counts at the others' rate.
  if (compared > 0)
    screen.expected_significant =
        expected * (static_cast<double>(screen.tested) / static_cast<double>(compared));
}

double count_p_value(std::span<const Exit> exits, const CohortScreen& screen,
                     const SurviveOptions& options, const Device& device, Progress& progress) {
  if (options.permutations == 0 || screen.tested == 0) return not_available;

  std::vector<const SurvivalTest*> splits;
  for (const SurvivalTest& test : screen.tests) {
    if (!test.high_risk.empty()) splits.push_back(&test);
  }
  std::vector<SplitPanel> panels;
  for (std::size_t first = 0; first < splits.size(); first += SplitPanel::width) {
    panels.emplace_back(
        std::span(splits).subspan(first, std::min(SplitPanel::width, splits.size() - first)),
        exits.size());
  }

  const double critical = critical_chi2(options.alpha);
  const RandomStream random(options.seed, 0);
  const auto count_hits = [&](std::size_t /*lane*/, std::size_t first, std::size_t last) {
    std::vector<std::size_t> hits(last - first);
    for_each_part(hits.size(), 1, [&](std::size_t begin, std::size_t end) {
      std::vector<std::uint32_t> dealt(exits.size());
      for (std::size_t i = begin; i < end; ++i) {
        shuffle_numbers(dealt, random, first + i, draw_outcomes);
        for (const SplitPanel& panel : panels)
          hits[i] += panel.count_reaching(critical, exits, dealt);
        progress.advance(1);
      }
    });
    return hits;
  };
  std::size_t reached = 0;
  run_tasks(
      device,
      {.stage = "shuffled outcomes",
       .count = options.permutations,
       .units = options.permutations,
       .least = 32},
      count_hits,
      [&](std::size_t /*shuffle*/, std::size_t hits) {
        reached += hits >= screen.significant ? 1 : 0;
      },
      progress);
  return static_cast<double>(1 + reached) / static_cast<double>(1 + options.permutations);
}

}  // namespace binet
