// The rules of a split, for every device: k-means with K = 2 and city-block distance, on integers.
//
// A restart takes two patients as centres, and assigns each entry to the nearer one, or to the
// first if they are equally near. It then moves the centres to the groups' medians and assigns
// again, until nobody moves or it has assigned max_assignments times. Its cost is the distance of
// its last groups to their medians. The least cost wins, and of equal ones the earliest restart.
#pragma once

#include <cstddef>
#include <cstdint>

#include "binet/limits.hpp"
#include "common/log_rank.hpp"
#include "common/random.hpp"

namespace binet {

inline constexpr int max_assignments = 100;

/// Levels have 14 bits over the range of a set's widest gene. They are doubled, so that the
/// midpoint of two is whole.
inline constexpr int level_steps = (1 << 14) - 1;
static_assert(max_set_genes * 8 * level_steps < INT32_MAX);

class LevelScale {
 public:
  BINET_HOST_DEVICE explicit LevelScale(double widest_range)
      : factor_(level_steps / widest_range) {}

  [[nodiscard]] BINET_HOST_DEVICE std::int16_t level(double height) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): heights are not negative
    return static_cast<std::int16_t>(2 * static_cast<int>((height * factor_) + 0.5));
  }

 private:
  double factor_;
};

/// A cohort in host or device memory.
struct CohortView {
  std::uint32_t genes;
  std::uint32_t patients;
  const double* heights;       ///< genes x patients: each value less its gene's least
  const std::uint32_t* order;  ///< genes x patients: the patients by rising height
  const Exit* exits;

  [[nodiscard]] BINET_HOST_DEVICE const double* heights_of(std::size_t gene) const {
    return heights + (gene * patients);
  }
  [[nodiscard]] BINET_HOST_DEVICE const std::uint32_t* order_of(std::size_t gene) const {
    return order + (gene * patients);
  }
  /// Positive.
  [[nodiscard]] BINET_HOST_DEVICE double range_of(std::size_t gene) const {
    return heights_of(gene)[order_of(gene)[patients - 1]];
  }
};

/// The entries that are split: as many as the cohort has patients, in the order of the patients.
/// In a resample a patient has any number of entries. Null arrays stand for the cohort itself.
struct Entries {
  const std::uint32_t* first;    ///< patients + 1 positions
  const std::uint32_t* patient;  ///< of each entry

  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t first_of(std::uint32_t p) const {
    return first == nullptr ? p : first[p];
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t copies_of(std::uint32_t p) const {
    return first_of(p + 1) - first_of(p);
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t patient_of(std::uint32_t entry) const {
    return patient == nullptr ? entry : patient[entry];
  }
  /// Only a patient's first entry counts toward the least size of a group.
  [[nodiscard]] BINET_HOST_DEVICE bool is_first_copy(std::uint32_t entry) const {
    return first_of(patient_of(entry)) == entry;
  }
};

struct SplitRule {
  std::uint64_t seed;
  std::uint32_t restarts;
  std::uint32_t min_group;  ///< at least 1; a split with a smaller group is no candidate
};

/// What a test's draws are for. It is their third coordinate, after the replicate and a count.
enum DrawPurpose : std::uint8_t { draw_starts, draw_resample, draw_genes, draw_outcomes };

struct StartingEntries {
  std::uint32_t first;
  std::uint32_t second;
};

/// Entries of two distinct patients; or one entry twice, if there is no other patient.
BINET_HOST_DEVICE inline StartingEntries starting_entries(const RandomStream& random,
                                                          std::uint64_t replicate,
                                                          std::uint32_t restart,
                                                          const Entries& entries,
                                                          std::uint32_t count) {
  const RandomStream::Block words = random.block(replicate, restart, draw_starts);
  const std::uint32_t first = below(count, words[0]);
  const std::uint32_t patient = entries.patient_of(first);
  const std::uint32_t copies = entries.copies_of(patient);
  if (copies == count) return {.first = first, .second = first};
  const std::uint32_t other = below(count - copies, words[1]);
  return {.first = first, .second = other < entries.first_of(patient) ? other : other + copies};
}

inline constexpr std::int64_t no_split = INT64_MAX;

}  // namespace binet
