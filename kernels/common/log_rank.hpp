// The log-rank sums, as in R's survdiff, in one fixed order for every device.
#pragma once

#include <cstdint>

#include "common/host_device.hpp"

namespace binet {

/// A patient's outcome. A cohort's are listed by falling time, so that the risk set only grows.
struct Exit {
  std::uint32_t patient;
  std::uint16_t event;
  std::uint16_t ends_time;  ///< the last of those with this time
};

/// A bit for each patient, 32 to a word.
BINET_HOST_DEVICE inline std::uint32_t word_count(std::uint32_t patients) {
  return (patients + 31) / 32;
}
BINET_HOST_DEVICE inline std::uint32_t bit_of(const std::uint32_t* words, std::uint32_t patient) {
  return (words[patient / 32] >> (patient % 32)) & 1U;
}

/// What the events at one time mean for a group with `members` of those at risk.
class EventTime {
 public:
  BINET_HOST_DEVICE EventTime(double at_risk, double events)
      : at_risk_(at_risk),
        hazard_(events / at_risk),
        spread_(at_risk > 1 ? hazard_ * (at_risk - events) / (at_risk * (at_risk - 1)) : 0) {}

  [[nodiscard]] BINET_HOST_DEVICE double expected(double members) const {
    return hazard_ * members;
  }
  /// Hypergeometric.
  [[nodiscard]] BINET_HOST_DEVICE double variance(double members) const {
    return spread_ * (members * (at_risk_ - members));
  }

 private:
  double at_risk_;
  double hazard_;
  double spread_;
};

struct LogRank {
  double excess = 0;  ///< the group's events, less those expected
  double variance = 0;

  [[nodiscard]] bool defined() const { return variance > 0; }
  [[nodiscard]] double chi2() const { return excess * excess / variance; }
  friend bool operator==(const LogRank&, const LogRank&) = default;
};

/// For the patients whose bit in `group` is set. Patient p counts first[p + 1] - first[p] times, or
/// once if `first` is null. The sums are taken for patient 0's group, so that naming the groups the
/// other way round changes only a sign.
BINET_HOST_DEVICE inline LogRank log_rank(const Exit* exits, std::uint32_t patients,
                                          const std::uint32_t* group, const std::uint32_t* first) {
  const std::uint32_t reference = bit_of(group, 0);
  std::uint32_t at_risk = 0;
  std::uint32_t members = 0;
  std::uint32_t events = 0;
  std::uint32_t observed = 0;
  double expected = 0;
  double variance = 0;
  for (std::uint32_t i = 0; i < patients; ++i) {
    const Exit exit = exits[i];
    const std::uint32_t copies =
        first == nullptr ? 1 : first[exit.patient + 1] - first[exit.patient];
    const std::uint32_t inside = bit_of(group, exit.patient) == reference ? copies : 0;
    at_risk += copies;
    members += inside;
    events += copies * exit.event;
    observed += inside * exit.event;
    if (exit.ends_time == 0 || events == 0) continue;
    const EventTime time(at_risk, events);
    expected += time.expected(members);
    variance += time.variance(members);
    events = 0;
  }
  return {.excess = reference != 0 ? observed - expected : expected - observed,
          .variance = variance};
}

}  // namespace binet
