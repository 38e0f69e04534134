#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/split.hpp"

namespace binet::cpu {

/// The distinct partitions that a test's restarts pass through. Restarts often meet, with the
/// groups named either way round, and the work from there on is then done once.
class Partitions {
 public:
  /// Twice a partition's index, plus 1 if its groups are named the other way round.
  using State = std::uint32_t;
  static constexpr State unknown = UINT32_MAX;

  struct Facts {
    /// For each naming of the groups, the next assignment. They differ where an entry is
    /// equidistant.
    std::array<State, 2> next = {unknown, unknown};
    std::uint64_t hash = 0;
    std::int64_t cost = -1;
    bool one_group = false;
    bool wants_cost = false;
    bool queued = false;
  };

  void reset(std::uint32_t entries);

  /// `second` has a bit for each entry of the second group, and is changed. Padding is ignored.
  State find_or_add(std::span<std::uint32_t> second);

  Facts& facts(std::uint32_t partition) { return facts_[partition]; }
  /// The group that does not hold entry 0.
  [[nodiscard]] const std::uint32_t* bits(std::uint32_t partition) const {
    return &bits_[std::size_t{partition} * words_];
  }

 private:
  /// Where the partition with these bits stands in the table, or should.
  std::uint32_t& slot_of(const std::uint32_t* words, std::uint64_t hash);

  std::uint32_t words_ = 0;
  std::uint32_t last_word_mask_ = 0;
  std::vector<Facts> facts_;
  std::vector<std::uint32_t> bits_;
  std::vector<std::uint32_t> table_;  ///< open addressing; at most half full
};

}  // namespace binet::cpu
