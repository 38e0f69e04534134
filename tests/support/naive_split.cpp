#include "support/naive_split.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "stats/exits.hpp"

namespace binet::test {
namespace {

using Point = std::vector<double>;
using Sides = std::vector<int>;

double city_block(const Point& a, const Point& b) {
  double total = 0;
  for (std::size_t i = 0; i < a.size(); ++i) total += std::abs(a[i] - b[i]);
  return total;
}

Point median_point(const std::vector<Point>& points, const Sides& sides, int side) {
  Point centre;
  for (std::size_t gene = 0; gene < points[0].size(); ++gene) {
    std::vector<double> values;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (sides[i] == side) values.push_back(points[i][gene]);
    }
    std::ranges::sort(values);
    centre.push_back((values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2);
  }
  return centre;
}

std::vector<Point> quantised(const RankedCohort& cohort, const SplitTest& test,
                             const std::vector<std::uint32_t>& patients) {
  const std::size_t count = patients.size();
  double widest = 0;
  for (const std::uint32_t gene : test.genes)
    widest = std::max(widest, std::ranges::max(std::span(&cohort.heights[gene * count], count)));
  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::uint32_t gene : test.genes) {
      points[i].push_back(
          std::floor((cohort.heights[(gene * count) + patients[i]] * (16383 / widest)) + 0.5));
    }
  }
  return points;
}

/// Returns the number of assignments, or 0 if a group became empty.
int run_restart(const std::vector<Point>& points, std::array<Point, 2>& centres, Sides& sides) {
  int assignments = 0;
  while (assignments < 100) {
    Sides next(points.size());
    std::ranges::transform(points, next.begin(), [&](const Point& p) {
      return city_block(p, centres[1]) < city_block(p, centres[0]);
    });
    ++assignments;
    if (std::ranges::count(next, next[0]) == std::ssize(next)) return 0;
    if (next == sides) break;
    sides = next;
    centres = {median_point(points, sides, 0), median_point(points, sides, 1)};
  }
  return assignments;
}

LogRank textbook_log_rank(const std::vector<Outcome>& outcomes, const Sides& sides) {
  std::set<double> times;
  for (const Outcome& outcome : outcomes) times.insert(outcome.time);
  LogRank sums;
  for (const double time : times) {
    std::array<double, 2> at_risk{};
    std::array<double, 2> events{};
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      at_risk.at(sides[i]) += outcomes[i].time >= time ? 1 : 0;
      events.at(sides[i]) += outcomes[i].time == time && outcomes[i].event ? 1 : 0;
    }
    const double n = at_risk[0] + at_risk[1];
    const double d = events[0] + events[1];
    sums.excess += events[1] - (d * at_risk[1] / n);
    sums.variance += n > 1 ? d * at_risk[0] * at_risk[1] * (n - d) / (n * n * (n - 1)) : 0;
  }
  return sums;
}

}  // namespace

RankedCohort::RankedCohort(const Expression& values, std::vector<Outcome> patients)
    : outcomes(std::move(patients)), exits(exits_of(outcomes)) {
  for (std::size_t gene = 0; gene < values.rows.size(); ++gene) {
    const std::span<const double> row = values.row(gene);
    const double least = std::ranges::min(row);
    for (const double value : row) heights.push_back(value - least);
    std::vector<std::uint32_t> ranked(row.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::ranges::sort(ranked, {}, [&](std::uint32_t p) { return row[p]; });
    order.insert(order.end(), ranked.begin(), ranked.end());
  }
}

CohortView RankedCohort::view() const {
  return {.genes = static_cast<std::uint32_t>(heights.size() / outcomes.size()),
          .patients = static_cast<std::uint32_t>(outcomes.size()),
          .heights = heights.data(),
          .order = order.data(),
          .exits = exits.data()};
}

NaiveSplit naive_split(const RankedCohort& cohort, const SplitTest& test, const SplitRule& rule) {
  std::vector<std::uint32_t> patients = test.resample.patient;
  for (std::uint32_t p = patients.size(); p < cohort.outcomes.size(); ++p) patients.push_back(p);
  const std::vector<Point> points = quantised(cohort, test, patients);

  NaiveSplit result;
  Sides best;
  for (std::uint32_t restart = 0; restart < rule.restarts; ++restart) {
    const StartingEntries start =
        starting_entries(RandomStream(rule.seed, test.key), test.replicate, restart,
                         test.resample.entries(), patients.size());
    std::array centres = {points[start.first], points[start.second]};
    Sides sides;
    const int assignments = run_restart(points, centres, sides);
    result.most_assignments = std::max(result.most_assignments, assignments);
    if (assignments == 0) continue;
    std::array<std::set<std::uint32_t>, 2> groups;
    double cost = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      groups.at(sides[i]).insert(patients[i]);
      cost += city_block(points[i], centres.at(sides[i]));
    }
    if (std::min(groups[0].size(), groups[1].size()) < rule.min_group ||
        std::llround(2 * cost) >= result.split.cost)
      continue;
    result.split.cost = std::llround(2 * cost);
    best = sides;
  }
  if (best.empty()) return result;

  std::vector<Outcome> outcomes;
  const int first_side = best[0];
  result.split.group.resize((patients.size() + 31) / 32);
  for (std::size_t i = 0; i < patients.size(); ++i) {
    best[i] ^= first_side;
    result.split.group[patients[i] / 32] |= static_cast<std::uint32_t>(best[i])
                                            << (patients[i] % 32);
    outcomes.push_back(cohort.outcomes[patients[i]]);
  }
  result.split.log_rank = textbook_log_rank(outcomes, best);
  return result;
}

}  // namespace binet::test
