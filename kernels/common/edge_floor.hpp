// Chooses, during the one pass over the matrix, the level above which edges are listed.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/neighbours.hpp"
#include "common/weights.hpp"

namespace binet {

struct SeedRule {
  double beta = 1;
  std::optional<double> min_weight;

  /// The least weight of a seed, given the greatest weight.
  [[nodiscard]] Weight threshold(Weight strongest) const {
    const double least = min_weight ? *min_weight * static_cast<double>(unit_weight)
                                    : beta * static_cast<double>(strongest);
    return std::max<Weight>(1, static_cast<Weight>(std::ceil(least)));
  }
};

/// The floor only rises: with the strongest weight seen, and when the lists outgrow their memory.
/// It is not thread-safe.
class EdgeFloor {
 public:
  /// `capacity` is the number of edges that may be listed.
  EdgeFloor(SeedRule rule, std::size_t capacity) : rule_(rule), capacity_(capacity) {}

  [[nodiscard]] std::int32_t level() const { return level_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// The greatest weight seen, or 0 if none was positive.
  [[nodiscard]] Weight strongest() const { return strongest_; }
  [[nodiscard]] Weight threshold() const { return rule_.threshold(strongest_); }
  /// Every edge of at least this weight is listed.
  [[nodiscard]] Weight least_listed() const { return weight_of(level_) + 1; }

  void limit_capacity(std::size_t capacity) { capacity_ = std::min(capacity_, capacity); }

  void observe(Weight weight) {
    strongest_ = std::max(strongest_, weight);
    const double wanted =
        share_of_threshold * static_cast<double>(std::min(threshold(), strongest_));
    level_ = std::max(level_, level_of(static_cast<Weight>(wanted)) - 1);
  }

  /// Makes room. It pauses just under the seeds before it gives any of them up.
  void raise() {
    const std::int32_t under_seeds = level_of(threshold()) - 1;
    level_ = level_ < under_seeds ? std::min(level_ + step, under_seeds) : level_ + step;
  }

  /// Whether seeds have been given up whatever weights are still to come, so that a pass may stop.
  [[nodiscard]] bool hopeless() const {
    return least_listed() > rule_.threshold(std::max(unit_weight, strongest_));
  }

 private:
  /// Lower lengthens the lists; higher loosens the bound, and costs exact sums.
  static constexpr double share_of_threshold = 0.78;
  static constexpr std::int32_t step = 16;

  SeedRule rule_;
  std::size_t capacity_;
  Weight strongest_ = 0;
  std::int32_t level_ = 0;
};

}  // namespace binet
