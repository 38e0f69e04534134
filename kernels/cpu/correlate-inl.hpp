// The two passes over the tumor x stroma matrix: one writes it out, one keeps only its strong
// edges.

#if defined(BINET_CPU_CORRELATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_CORRELATE_INL
#undef BINET_CPU_CORRELATE_INL
#else
#define BINET_CPU_CORRELATE_INL
#endif

#include <hwy/highway.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binet/progress.hpp"
#include "common/neighbours.hpp"
#include "cpu/edge_collector.hpp"
#include "cpu/product-inl.hpp"
#include "cpu/screen_plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

/// Runs work(first, count) on each block of `rows` rows, in parallel.
template <class Work>
void for_each_block(std::size_t rows, std::size_t block, const Work& work) {
  tbb::parallel_for(
      std::size_t{0}, rows, block,
      [&](std::size_t first) { work(first, std::min(block, rows - first)); },
      tbb::simple_partitioner());
}

/// As to_correlation.
HWY_INLINE void store_correlations(hn::Vec<Doubles::Tag> weights, float* out) {
  const Doubles::Tag tag;
  const hn::Rebind<float, Doubles::Tag> floats;
  const auto r = hn::Mul(weights, hn::Set(tag, 1.0 / unit_weight));
  hn::StoreU(hn::DemoteTo(floats, hn::Min(hn::Max(r, hn::Set(tag, -1)), hn::Set(tag, 1))), floats,
             out);
}

/// `out` holds `count` whole rows of `width` columns.
inline void correlate_block(const PackedRows<Doubles>& rows, std::size_t count,
                            const PackedColumns<Doubles>& columns, std::size_t width, float* out) {
  constexpr std::size_t tile_columns = Shape<Doubles>::tile_columns;
  std::array<float, tile_rows * tile_columns> cells{};
  for (std::size_t index = 0; index < rows.tiles(); ++index) {
    const std::size_t real_rows = std::min(tile_rows, count - (index * tile_rows));
    for (std::size_t panel = 0; panel < columns.panels(); ++panel) {
      const Tile<Doubles> tile(rows.data(index), columns.data(panel), columns.steps());
      float* corner = out + (index * tile_rows * width) + columns.first_column(panel);
      const bool whole = real_rows == tile_rows && columns.columns(panel) == tile_columns;
#pragma GCC unroll 16
      for (std::size_t row = 0; row < tile_rows; ++row) {
        float* target = whole ? corner + (row * width) : &cells[row * tile_columns];
        store_correlations(tile.left[row], target);
        store_correlations(tile.right[row], target + Shape<Doubles>::lanes);
      }
      for (std::size_t row = 0; !whole && row < real_rows; ++row) {
        std::copy_n(&cells[row * tile_columns], columns.columns(panel), corner + (row * width));
      }
    }
  }
}

/// A task packs a few columns, which stay in its second-level cache while the rows stream past.
inline void correlate(const Profiles& tumor, const Profiles& stroma, std::size_t bytes,
                      std::size_t first_row, std::span<float> out) {
  constexpr std::size_t cache_bytes = std::size_t{256} << 10;
  const std::size_t count = out.size() / stroma.rows;
  const std::size_t band = std::max(tile_rows, bytes / 2 / (sizeof(double) * (tumor.samples + 1)));
  for (std::size_t done = 0; done < count; done += band) {
    const std::size_t row_count = std::min(band, count - done);
    const PackedRows<Doubles> rows(tumor, tumor.samples, first_row + done, row_count);
    for_each_block(stroma.rows, PackedColumns<Doubles>::columns_within(stroma.samples, cache_bytes),
                   [&](std::size_t first, std::size_t columns) {
                     correlate_block(rows, row_count,
                                     PackedColumns<Doubles>(stroma, stroma.samples, first, columns),
                                     stroma.rows, &out[done * stroma.rows]);
                   });
  }
}

/// The columns of a panel that pass the screen, for one row of a block.
struct Candidates {
  std::uint64_t columns;
  std::size_t row;
};

/// Writes the rows that have a sum above `bar`, and returns their end. `out` has room for all.
template <class Arithmetic>
HWY_NOINLINE Candidates* screen_panel(const PackedRows<Arithmetic>& rows,
                                      const typename Arithmetic::Sum* panel, std::size_t steps,
                                      typename Arithmetic::Sum bar, Candidates* out) {
  const typename Arithmetic::Tag tag;
  for (std::size_t index = 0; index < rows.tiles(); ++index) {
    const Tile<Arithmetic> tile(rows.data(index), panel, steps);
    const auto bars = hn::Set(tag, bar);
    auto greatest = bars;
#pragma GCC unroll 16
    for (std::size_t row = 0; row < tile_rows; ++row) {
      greatest = hn::Max(greatest, hn::Max(tile.left[row], tile.right[row]));
    }
    if (hn::AllFalse(tag, hn::Gt(greatest, bars))) continue;
#pragma GCC unroll 16
    for (std::size_t row = 0; row < tile_rows; ++row) {
      const std::uint64_t columns =
          lanes_above(tag, tile.left[row], bars) | lanes_above(tag, tile.right[row], bars)
                                                       << Shape<Arithmetic>::lanes;
      *out = {.columns = columns, .row = (index * tile_rows) + row};
      out += columns != 0 ? 1 : 0;
    }
  }
  return out;
}

/// Finds the edges above the floor: a screen in low precision, then the exact weight of what
/// passes.
template <class Arithmetic>
class EdgeSearch {
 public:
  /// The screen reads the first `samples`.
  EdgeSearch(const Profiles& tumor, const Profiles& stroma, std::size_t samples,
             EdgeCollector& collector)
      : tumor_(tumor), stroma_(stroma), samples_(samples), collector_(collector) {}

  /// The packed stroma profiles take at most `bytes`.
  void run(std::size_t bytes, Progress& progress) {
    const std::size_t strip = PackedColumns<Arithmetic>::columns_within(samples_, bytes);
    for (std::size_t begin = 0; begin < stroma_.rows; begin += strip) {
      const std::size_t end = std::min(begin + strip, stroma_.rows);
      const PackedColumns<Arithmetic> columns(stroma_, samples_, begin, end - begin);
      for_each_block(
          tumor_.rows, PackedRows<Arithmetic>::block_rows(samples_),
          [&](std::size_t first, std::size_t rows) {
            search_block(first, rows, columns);
            progress.advance((rows * end / stroma_.rows) - (rows * begin / stroma_.rows));
          });
    }
  }

 private:
  /// A pair whose sum is not above this bar has a weight under `least`.
  static Arithmetic::Sum bar(Weight least) {
    const double r = static_cast<double>(least) / unit_weight;
    return static_cast<Arithmetic::Sum>(
        std::floor(r * Arithmetic::row_scale * Arithmetic::column_scale) - 1);
  }

  void search_block(std::size_t first_row, std::size_t count,
                    const PackedColumns<Arithmetic>& columns) {
    constexpr std::size_t handover = 4096;
    if (collector_.hopeless()) return;
    const PackedRows<Arithmetic> rows(tumor_, samples_, first_row, count);
    const std::size_t stride = tumor_.stride();
    std::vector<Candidates> candidates((rows.tiles() * tile_rows) + 1);
    std::vector<ListedEdge> found;
    for (std::size_t panel = 0; panel < columns.panels(); ++panel) {
      const Weight least = collector_.least_listed();
      const Candidates* end =
          screen_panel(rows, columns.data(panel), columns.steps(), bar(least), candidates.data());
      const std::uint64_t real_columns = ~std::uint64_t{0} >> (64 - columns.columns(panel));
      Weight strongest = 0;
      for (const Candidates* at = candidates.data(); at != end && at->row < count; ++at) {
        const auto x = static_cast<std::uint32_t>(first_row + at->row);
        for (std::uint64_t bits = at->columns & real_columns; bits != 0; bits &= bits - 1) {
          const auto y = static_cast<std::uint32_t>(columns.first_column(panel) +
                                                    hwy::Num0BitsBelowLS1Bit_Nonzero64(bits));
          const Weight weight = exact_dot(tumor_.row(x), stroma_.row(y), stride);
          strongest = std::max(strongest, weight);
          if (weight >= least) found.push_back(ListedEdge::make(x, y, level_of(weight)));
        }
      }
      if (strongest > collector_.strongest()) collector_.observe(strongest);
      if (found.size() >= handover) collector_.add(found);
    }
    collector_.add(found);
  }

  const Profiles& tumor_;
  const Profiles& stroma_;
  std::size_t samples_;
  EdgeCollector& collector_;
};

inline void collect_edges(const Profiles& tumor, const Profiles& stroma, std::size_t bytes,
                          EdgeCollector& collector, Progress& progress) {
  const auto precision_of = [&]<class Arithmetic>(Arithmetic) {
    return Precision{
        .row_scale = Arithmetic::row_scale,
        .column_scale = Arithmetic::column_scale,
        .products_per_step = Shape<Arithmetic>::lanes * Shape<Arithmetic>::codes_per_step};
  };
  const ScreenPlan plan =
      plan_screen(tumor, stroma, precision_of(Coarse()), precision_of(Fine()), collector);
  if (plan.coarse) {  // NOLINT(bugprone-branch-clone): they are one type on some instruction sets
    EdgeSearch<Coarse>(tumor, stroma, plan.samples, collector).run(bytes, progress);
  } else {
    EdgeSearch<Fine>(tumor, stroma, plan.samples, collector).run(bytes, progress);
  }
}

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
