#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"

namespace binet {

/// The time and event columns of a clinical table, which outlives this.
class OutcomeColumns {
 public:
  /// A missing column, or a coding of events that would need a guess, is an InputError.
  OutcomeColumns(const Clinical& table, const CohortOptions& options);

  /// Nothing if the time or the event is missing. A time that is negative or text is an InputError.
  [[nodiscard]] std::optional<Outcome> at(std::size_t row) const;

  /// Which values count as censored, for the log.
  [[nodiscard]] std::string censored_values() const;

 private:
  [[nodiscard]] bool is_event(const std::string& cell) const;

  const Clinical& table_;
  const Clinical::Column& times_;
  const Clinical::Column& events_;
  std::string event_value_;
  std::vector<std::string> statuses_;  ///< the distinct values that are not missing
};

/// Makes times equal that differ only by rounding, as R's survival package does by default.
void merge_near_times(std::span<Outcome> outcomes);

}  // namespace binet
