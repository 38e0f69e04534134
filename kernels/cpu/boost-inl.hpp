// The Gram matrix, and a round of boosting.
//
// One pass updates a target's b_j and bounds every gene's cost, the inverse of its posterior, from
// below. Only the genes whose bound could win are then scored by the exact rule.

#if defined(BINET_CPU_BOOST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_BOOST_INL
#undef BINET_CPU_BOOST_INL
#else
#define BINET_CPU_BOOST_INL
#endif

#include <hwy/highway.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "cpu/correlate-inl.hpp"
#include "cpu/cpu_boost.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

/// Computes the blocks on and above the diagonal, and mirrors each while it is in the cache.
inline void gram(const Profiles& profiles, float* out, std::size_t stride) {
  constexpr std::size_t side = 80;  // whole tiles for every instruction set
  const std::size_t blocks = (profiles.rows + side - 1) / side;
  const auto size_of = [&](std::size_t block) {
    return std::min(side, profiles.rows - (block * side));
  };
  std::vector<std::optional<PackedRows<Doubles>>> rows(blocks);
  tbb::parallel_for(std::size_t{0}, blocks, [&](std::size_t block) {
    rows[block].emplace(profiles, profiles.samples, block * side, size_of(block));
  });
  for_each_block(blocks, 1, [&](std::size_t rank, std::size_t /*count*/) {
    const std::size_t right = blocks - 1 - rank;  // the longest first
    const PackedColumns<Doubles> columns(profiles, profiles.samples, right * side, size_of(right));
    for (std::size_t left = 0; left <= right; ++left) {
      float* top = out + (left * side * stride);
      correlate_block(*rows[left], size_of(left), columns, stride, top);
      if (left == right) break;
      for (std::size_t column = right * side, end = column + size_of(right); column < end;
           ++column) {
        float* mirror = out + (column * stride) + (left * side);
#pragma GCC unroll 8
        for (std::size_t row = 0; row < side; ++row) mirror[row] = top[(row * stride) + column];
      }
    }
  });
}

/// Finds the picks of one network's targets, one after another.
class Picker {
 public:
  explicit Picker(const BoostRound& round)
      : round_(round),
        blocks_(round.length / gene_padding),
        least_(aligned_array<float>(blocks_ * lanes)) {}

  Pick pick(std::size_t target) {
    const Move move = round_.moves[target];
    const float* source = round_.gram + (move.source * round_.stride);
    b_ = round_.state + (target * round_.stride);
    if (round_.first) std::copy_n(round_.gram + (target * round_.stride), round_.length, b_);
    b_[target] = move.step * source[target];  // so that it ends as 0, and rarely passes the screen
    target_ = target;
    rss_ = move.rss;

    const std::size_t next = std::min(target + 1, round_.genes - 1);
    const float least =
        update(source, move.step, round_.gram + (round_.moves[next].source * round_.stride));
    best_ = 0;
    const float bar = least * (1 + 0x1p-14F);
    score_within(bar);
    // A bound was loose, or belonged to the target itself.
    if (best_ * bar < 1) score_within(static_cast<float>(std::min(1 / best_, 1e20)));
    return {.source = winner_, .b = b_[winner_]};
  }

 private:
  using Tag = hn::CappedTag<float, gene_padding / 2>;
  using Floats = hn::Vec<Tag>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());

  [[nodiscard]] HWY_INLINE Floats rss_bound() const { return hn::Set(Tag(), rss_ * under_one); }

  static HWY_INLINE Floats cost_bound(const CostBounds& bounds, std::size_t gene, Floats rss,
                                      Floats b) {
    const Tag tag;
    const auto weight =
        hn::IfThenElse(hn::Lt(hn::Abs(b), hn::Load(tag, bounds.room + gene)),
                       hn::Load(tag, bounds.staying + gene), hn::Load(tag, bounds.leaving + gene));
    return hn::Mul(weight, hn::NegMulAdd(b, b, rss));
  }

  /// Returns the least bound, and keeps each lane's least of each block.
  HWY_INLINE float update(const float* HWY_RESTRICT source, float step, const float* coming) {
    const Tag tag;
    const CostBounds bounds = round_.bounds;
    float* HWY_RESTRICT values = b_;
    float* HWY_RESTRICT least = least_.get();
    const Floats steps = hn::Set(tag, step);
    const Floats rss = rss_bound();
    const auto advance = [&](std::size_t gene) HWY_ATTR {
      const Floats b =
          hn::Sub(hn::Load(tag, values + gene), hn::Mul(steps, hn::Load(tag, source + gene)));
      hn::Store(b, tag, values + gene);
      return cost_bound(bounds, gene, rss, b);
    };
    Floats overall = hn::Set(tag, std::numeric_limits<float>::max());
    for (std::size_t start = 0, end = round_.length; start < end; start += gene_padding) {
      __builtin_prefetch(coming + start, 0, 2);
      __builtin_prefetch(coming + start + 16, 0, 2);
      Floats block = advance(start);
#pragma GCC unroll 8
      for (std::size_t i = lanes; i < gene_padding; i += lanes)
        block = hn::Min(block, advance(start + i));
      hn::Store(block, tag, least);
      least += lanes;
      overall = hn::Min(overall, block);
    }
    return std::max(hn::GetLane(hn::MinOfLanes(tag, overall)), 0.0F);
  }

  /// Scores every gene whose bound is `bar` or less. Masks take the place of hard branches.
  HWY_INLINE void score_within(float bar) {
    const Tag tag;
    const Floats bars = hn::Set(tag, (bar * (1 + 0x1p-22F)) + std::numeric_limits<float>::min());
    for (std::size_t first = 0; first < blocks_; first += 64) {
      std::uint64_t hits = 0;
      for (std::size_t block = std::min(first + 64, blocks_); block-- > first;) {
        const bool hit = lanes_above(tag, bars, hn::Load(tag, &least_[block * lanes])) != 0;
        hits = (2 * hits) + (hit ? 1 : 0);
      }
      for (; hits != 0; hits &= hits - 1)
        score_block((first + std::countr_zero(hits)) * gene_padding, bars);
    }
  }

  HWY_INLINE void score_block(std::size_t start, Floats bars) {
    const Tag tag;
    std::uint64_t hits = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < gene_padding; i += lanes) {
      const Floats b = hn::Load(tag, b_ + start + i);
      hits |= lanes_above(tag, bars, cost_bound(round_.bounds, start + i, rss_bound(), b)) << i;
    }
    for (; hits != 0; hits &= hits - 1) {
      const auto gene = static_cast<std::uint32_t>(start + std::countr_zero(hits));
      if (gene == target_ || gene >= round_.genes) continue;
      const double score = posterior(*round_.prior, round_.standings[gene], rss_, b_[gene]);
      if (score > best_ || (score == best_ && gene < winner_)) {
        best_ = score;
        winner_ = gene;
      }
    }
  }

  const BoostRound& round_;
  std::size_t blocks_;
  AlignedArray<float> least_;
  float* b_ = nullptr;
  std::size_t target_ = 0;
  float rss_ = 0;
  double best_ = 0;
  std::uint32_t winner_ = 0;
};

inline void pick_sources(const BoostRound& round, std::size_t begin, std::size_t end) {
  Picker picker(round);
  for (std::size_t target = begin; target < end; ++target)
    round.picks[target] = picker.pick(target);
}

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
