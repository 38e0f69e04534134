#include "prepare/outcomes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <string_view>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "prepare/clinical.hpp"

namespace binet {
namespace {

std::optional<bool> usual_event(std::string_view cell) {
  static constexpr std::array<std::string_view, 4> events = {"1", "true", "deceased", "dead"};
  static constexpr std::array<std::string_view, 4> censored = {"0", "false", "living", "alive"};
  // cBioPortal writes 1:DECEASED, 0:DiseaseFree and the like.
  if (cell.starts_with("1:") || cell.starts_with("0:")) return cell[0] == '1';
  const auto matches = [&](std::string_view code) { return same_value(cell, code); };
  if (std::ranges::any_of(events, matches)) return true;
  if (std::ranges::any_of(censored, matches)) return false;
  return std::nullopt;
}

/// Besides empty cells, TCGA has [Not Applicable], [Discrepancy] and the like.
bool is_unknown(std::string_view cell) {
  return cell.empty() || cell.starts_with('[') || same_value(cell, "unknown") ||
         same_value(cell, "not reported");
}

}  // namespace

OutcomeColumns::OutcomeColumns(const Clinical& table, const CohortOptions& options)
    : table_(table),
      times_(require_column(table, options.time, "--time")),
      events_(require_column(table, options.event, "--event")),
      event_value_(options.event_value),
      statuses_(distinct_values(events_)) {
  std::erase_if(statuses_, is_unknown);
  const std::string holds =
      fmt::format("column {} holds {}", shown(events_.name), examples(statuses_));
  if (event_value_.empty()) {
    if (std::ranges::all_of(statuses_,
                            [](const std::string& v) { return usual_event(v).has_value(); }))
      return;
    throw InputError(fmt::format(
        "unknown event coding: {}. Name the value that marks an event with --event-value. "
        "All others then count as censored, so write NA for an unknown status",
        holds));
  }
  if (std::ranges::any_of(statuses_, [&](const std::string& v) { return is_event(v); })) return;
  throw InputError(
      fmt::format("no events: --event-value is {}, but {}", shown(event_value_), holds));
}

std::optional<Outcome> OutcomeColumns::at(std::size_t row) const {
  const std::string& cell = times_.cells.at(row);
  if (is_unknown(cell)) return std::nullopt;
  const std::optional<double> time = parse_number(cell);
  if (!time || *time < 0) {
    throw InputError(fmt::format(
        "sample {} has {} in column {}: {}. Correct it, or write NA", shown(table_.samples[row]),
        time ? "a negative time" : "a time that is not a number", shown(times_.name), shown(cell)));
  }
  if (is_unknown(events_.cells.at(row))) return std::nullopt;
  return Outcome{.time = *time, .event = is_event(events_.cells[row])};
}

std::string OutcomeColumns::censored_values() const {
  std::vector<std::string> values = statuses_;
  std::erase_if(values, [&](const std::string& v) { return is_event(v); });
  return values.empty() ? "none" : examples(values);
}

bool OutcomeColumns::is_event(const std::string& cell) const {
  return event_value_.empty() ? usual_event(cell) == true : same_value(cell, event_value_);
}

void merge_near_times(std::span<Outcome> outcomes) {
  std::map<double, double> merged;
  for (const Outcome& outcome : outcomes) merged.emplace(outcome.time, outcome.time);
  double mean = 0;
  for (const auto& [time, same] : merged) mean += time / static_cast<double>(merged.size());
  const double tolerance = std::sqrt(std::numeric_limits<double>::epsilon()) * std::max(1.0, mean);
  for (auto at = merged.begin(), next = std::next(at); next != merged.end(); at = next++) {
    if (next->first - at->first <= tolerance) next->second = at->second;
  }
  for (Outcome& outcome : outcomes) outcome.time = merged[outcome.time];
}

}  // namespace binet
