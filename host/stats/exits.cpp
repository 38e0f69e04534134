#include "stats/exits.hpp"

#include <algorithm>
#include <cstdint>

namespace binet {
namespace {

/// How many of the ranks added so far are under a given one: a Fenwick tree.
class RankCounts {
 public:
  explicit RankCounts(std::size_t ranks) : tree_(ranks + 1) {}

  void add(std::size_t rank) {
    for (std::size_t i = rank + 1; i < tree_.size(); i += i & -i) ++tree_[i];
  }
  [[nodiscard]] std::uint64_t under(std::size_t rank) const {
    std::uint64_t count = 0;
    for (std::size_t i = rank; i > 0; i &= i - 1) count += tree_[i];
    return count;
  }

 private:
  std::vector<std::uint32_t> tree_;
};

}  // namespace

std::vector<Exit> exits_of(std::span<const Outcome> outcomes) {
  std::vector<Exit> exits;
  exits.reserve(outcomes.size());
  for (std::uint32_t patient = 0; patient < outcomes.size(); ++patient) {
    exits.push_back({.patient = patient,
                     .event = static_cast<std::uint16_t>(outcomes[patient].event),
                     .ends_time = 1});
  }
  const auto time_of = [&](const Exit& exit) { return outcomes[exit.patient].time; };
  std::ranges::stable_sort(exits, std::greater(), time_of);
  for (std::size_t i = 0; i + 1 < exits.size(); ++i) {
    exits[i].ends_time = static_cast<std::uint16_t>(time_of(exits[i]) != time_of(exits[i + 1]));
  }
  return exits;
}

double concordance(std::span<const Exit> exits, std::span<const double> risks) {
  std::vector<double> sorted(risks.begin(), risks.end());
  std::ranges::sort(sorted);
  RankCounts later(sorted.size());
  std::vector<std::size_t> events;
  std::uint64_t halves = 0;
  std::uint64_t pairs = 0;
  for (const Exit& exit : exits) {
    const std::size_t rank = std::ranges::lower_bound(sorted, risks[exit.patient]) - sorted.begin();
    // One who is censored at the time of an event outlived it. Two events at one time are no pair.
    if (exit.event != 0) {
      events.push_back(rank);
    } else {
      later.add(rank);
    }
    if (exit.ends_time == 0) continue;
    for (const std::size_t event : events) {
      halves += later.under(event) + later.under(event + 1);
      pairs += later.under(sorted.size());
    }
    for (const std::size_t event : events) later.add(event);
    events.clear();
  }
  return static_cast<double>(halves) / static_cast<double>(2 * pairs);
}

}  // namespace binet
