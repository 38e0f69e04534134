#include "prepare/outcomes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

void check_coding(const Clinical::Column& events, const std::string& event_value) {
  const std::vector<std::string> values = distinct_values(events);
  const bool known =
      event_value.empty()
          ? std::ranges::all_of(values,
                                [](const std::string& v) { return usual_event(v).has_value(); })
          : std::ranges::any_of(values,
                                [&](const std::string& v) { return same_value(v, event_value); });
  if (known) return;
  const std::string holds = fmt::format("column {} holds {}", shown(events.name), examples(values));
  if (!event_value.empty())
    throw InputError(
        fmt::format("no events: --event-value is {}, but {}", shown(event_value), holds));
  throw InputError(fmt::format(
      "unknown event coding: {}. Name the value that marks an event with --event-value", holds));
}

}  // namespace

std::vector<std::optional<Outcome>> read_outcomes(const Clinical& table,
                                                  const CohortOptions& options) {
  const Clinical::Column& times = require_column(table, options.time, "--time");
  const Clinical::Column& events = require_column(table, options.event, "--event");
  check_coding(events, options.event_value);
  std::vector<std::optional<Outcome>> outcomes(table.samples.size());
  for (std::size_t row = 0; row < outcomes.size(); ++row) {
    const std::string& cell = times.cells.at(row);
    if (cell.empty()) continue;
    const std::optional<double> time = parse_number(cell);
    if (!time || *time < 0) {
      throw InputError(fmt::format("sample {} has {} in column {}: {}. Correct it, or write NA",
                                   shown(table.samples[row]),
                                   time ? "a negative time" : "a time that is not a number",
                                   shown(times.name), shown(cell)));
    }
    const std::string& event = events.cells.at(row);
    if (event.empty()) continue;
    outcomes[row] = {.time = *time,
                     .event = options.event_value.empty() ? usual_event(event) == true
                                                          : same_value(event, options.event_value)};
  }
  return outcomes;
}

}  // namespace binet
