#include "cpu/screen_plan.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace binet::cpu {
namespace {

/// A screen may stop after any of this many equal parts of the samples.
constexpr std::size_t parts = 24;
/// Past this, the worst rounding error could overflow a 16-bit sum.
constexpr std::size_t most_coarse_samples = 4096;

std::size_t samples_in(std::size_t part_count, std::size_t samples) {
  return std::min(samples, 2 * (((part_count * samples / parts) + 1) / 2));
}

/// For each number of parts, the bound on a weight from those alone, rounding aside.
using Bounds = std::array<double, parts + 1>;

Bounds bounds_of(const std::int32_t* x, const std::int32_t* y, std::size_t samples) {
  // 1 - |x - y|^2 / 2 over the first samples is their product plus half the squares of the rest.
  Bounds bounds{1};
  std::int64_t squares = 0;
  for (std::size_t part = 1, i = 0; part <= parts; ++part) {
    for (const std::size_t end = samples_in(part, samples); i < end; ++i) {
      squares += std::int64_t{x[i] - y[i]} * (x[i] - y[i]);
    }
    bounds.at(part) = 1 - (static_cast<double>(squares) / unit_weight / 2);
  }
  return bounds;
}

std::vector<Bounds> sample_grid(const Profiles& tumor, const Profiles& stroma,
                                EdgeCollector& collector) {
  constexpr std::size_t side = 64;
  const std::size_t rows = std::min(side, (tumor.rows + 7) / 8);
  const std::size_t columns = std::min(side, (stroma.rows + 7) / 8);
  std::vector<Bounds> grid(rows * columns);
  tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t row) {
    const std::int32_t* x = tumor.row(row * tumor.rows / rows);
    Weight strongest = 0;
    for (std::size_t column = 0; column < columns; ++column) {
      // Half a cell aside, since the diagonal is not typical.
      const std::int32_t* y = stroma.row(((2 * column) + 1) * stroma.rows / (2 * columns));
      grid[(row * columns) + column] = bounds_of(x, y, tumor.samples);
      strongest = std::max(strongest, dot(x, y, tumor.samples));
    }
    collector.observe(strongest);
  });
  return grid;
}

/// A gene often tracks itself in the other tissue, and then sets the greatest weight.
void observe_diagonal(const Profiles& tumor, const Profiles& stroma, EdgeCollector& collector) {
  using Rows = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Rows(0, std::min(tumor.rows, stroma.rows), 256), [&](const Rows& rows) {
    Weight strongest = 0;
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      strongest = std::max(strongest, dot(tumor.row(row), stroma.row(row), tumor.samples));
    }
    collector.observe(strongest);
  });
}

}  // namespace

ScreenPlan plan_screen(const Profiles& tumor, const Profiles& stroma, Precision coarse,
                       Precision fine, EdgeCollector& collector) {
  observe_diagonal(tumor, stroma, collector);
  const std::vector<Bounds> grid = sample_grid(tumor, stroma, collector);
  const double least = static_cast<double>(collector.least_listed()) / unit_weight;

  // Costs are per pair, in the time of one vector multiply-add.
  const double exact_cost = 150 + (1.2 * static_cast<double>(tumor.samples));
  ScreenPlan best{.coarse = false, .samples = tumor.samples};
  double least_cost = HUGE_VAL;
  for (const bool is_coarse : {true, false}) {
    const Precision& precision = is_coarse ? coarse : fine;
    for (std::size_t part = parts; part > 0; --part) {
      const std::size_t samples = samples_in(part, tumor.samples);
      if (samples == 0 || (is_coarse && samples > most_coarse_samples)) continue;
      const auto length = static_cast<double>(samples);
      const double rounding =
          std::sqrt(length / 12) * ((1 / precision.row_scale) + (1 / precision.column_scale));
      const auto passing =
          std::ranges::count_if(grid, [&](const Bounds& b) { return b[part] + rounding >= least; });
      const double cost =
          (length / static_cast<double>(precision.products_per_step)) +
          (exact_cost * static_cast<double>(passing) / static_cast<double>(grid.size()));
      if (cost < least_cost) best = {.coarse = is_coarse, .samples = samples};
      least_cost = std::min(least_cost, cost);
    }
  }
  return best;
}

}  // namespace binet::cpu
