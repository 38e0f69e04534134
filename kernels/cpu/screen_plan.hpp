// Chooses how the CPU screens the matrix. The choice affects the time taken and never the result.
#pragma once

#include <cstddef>

#include "binet/data.hpp"
#include "cpu/edge_collector.hpp"

namespace binet::cpu {

struct Precision {
  double row_scale;
  double column_scale;
  std::size_t products_per_step;  ///< of one vector instruction
};

struct ScreenPlan {
  bool coarse;
  std::size_t samples;  ///< the screen reads only this many; product-inl.hpp bounds the rest
};

/// A rougher screen is faster, and passes more pairs that then need their exact weight. This takes
/// the cheapest on a grid of pairs, whose weights also give the collector's floor a start.
ScreenPlan plan_screen(const Profiles& tumor, const Profiles& stroma, Precision coarse,
                       Precision fine, EdgeCollector& collector);

}  // namespace binet::cpu
