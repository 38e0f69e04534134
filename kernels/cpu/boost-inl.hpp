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
#include <array>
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

using BoostTag = hn::CappedTag<float, gene_padding / 2>;
using Floats = hn::Vec<BoostTag>;
inline constexpr std::size_t boost_lanes = hn::MaxLanes(BoostTag());

/// Bounds are compared by their bits, on ports that multiplications do not need. Negative ones
/// then lose their order, but stay under all others.
using BitsTag = hn::RebindToSigned<BoostTag>;
using Bounds = hn::Vec<BitsTag>;

/// From below, of the cost of the genes from `gene` on. `rss` is rounded down.
HWY_INLINE Bounds cost_bound(const CostBounds& bounds, std::size_t gene, Floats rss, Floats b) {
  const BoostTag tag;
  const BitsTag bits;
  const auto stays =
      hn::Lt(hn::BitCast(bits, hn::Abs(b)), hn::BitCast(bits, hn::Load(tag, bounds.room + gene)));
  const Floats weight =
      hn::IfThenElse(hn::RebindMask(tag, stays), hn::Load(tag, bounds.staying + gene),
                     hn::Load(tag, bounds.leaving + gene));
  return hn::BitCast(bits, hn::Mul(weight, hn::NegMulAdd(b, b, rss)));
}

/// The least cost bound among a target's blocks of genes, and the least of any other block.
struct Screen {
  std::size_t best_block;
  float least;
  float runner_up;
};

/// Applies a target's move, and writes each lane's least bound of each block to `blocks`.
HWY_INLINE Screen update_and_screen(const BoostRound& round, std::size_t target, std::size_t next,
                                    std::int32_t* HWY_RESTRICT blocks) {
  const BoostTag tag;
  const BitsTag bits;
  const Move move = round.moves[target];
  const CostBounds bounds = round.bounds;
  const float* HWY_RESTRICT source = round.gram + (move.source * round.stride);
  const float* coming = round.gram + (round.moves[next].source * round.stride);
  float* HWY_RESTRICT values = round.state + (target * round.stride);
  if (round.first) std::copy_n(round.gram + (target * round.stride), round.length, values);
  values[target] = move.step * source[target];  // so that it ends as 0, and rarely passes

  const Floats steps = hn::Set(tag, move.step);
  const Floats rss = hn::Set(tag, move.rss * under_one);
  const auto advance = [&](std::size_t gene) HWY_ATTR {
    const Floats b =
        hn::Sub(hn::Load(tag, values + gene), hn::Mul(steps, hn::Load(tag, source + gene)));
    hn::Store(b, tag, values + gene);
    return cost_bound(bounds, gene, rss, b);
  };
  Bounds least = hn::BitCast(bits, hn::Set(tag, std::numeric_limits<float>::max()));
  Bounds second = least;
  auto number = hn::Zero(bits);
  auto where = number;
  for (std::size_t start = 0, end = round.length; start < end; start += gene_padding) {
    __builtin_prefetch(coming + start, 0, 2);
    __builtin_prefetch(coming + start + 16, 0, 2);
    Bounds block = advance(start);
#pragma GCC unroll 8
    for (std::size_t i = boost_lanes; i < gene_padding; i += boost_lanes)
      block = hn::Min(block, advance(start + i));
    hn::Store(block, bits, blocks);
    blocks += boost_lanes;
    where = hn::IfThenElse(hn::Lt(block, least), number, where);
    number = hn::Add(number, hn::Set(bits, 1));
    second = hn::Min(second, hn::Max(least, block));
    least = hn::Min(least, block);
  }
  const Bounds overall = hn::MinOfLanes(bits, least);
  const auto best = hn::MaxOfLanes(bits, hn::IfThenElseZero(hn::Eq(least, overall), where));
  const Bounds others = hn::IfThenElse(hn::Eq(where, best), second, least);
  return {.best_block = static_cast<std::size_t>(hn::GetLane(best)),
          .least = hn::GetLane(hn::BitCast(tag, overall)),
          .runner_up = hn::GetLane(hn::BitCast(tag, hn::MinOfLanes(bits, others)))};
}

/// The best of a target's genes that have been scored by the exact rule.
class Contest {
 public:
  Contest(const BoostRound& round, std::size_t target)
      : round_(round),
        target_(target),
        b_(round.state + (target * round.stride)),
        rss_(round.moves[target].rss) {}

  HWY_INLINE Pick decide(const Screen& screen, const std::int32_t* blocks) {
    const float bar = (std::max(screen.least, 0.0F) * (1 + 0x1p-14F)) + 0x1p-100F;
    score_block(screen.best_block, bar);
    // Nearly always, the least bound was tight and no other comes close.
    if (HWY_UNLIKELY(best_ * std::min(bar, screen.runner_up) < 1 + 0x1p-30)) {
      score_all_rivals(blocks);
    }
    return {.source = winner_, .b = b_[winner_]};
  }

 private:
  static HWY_INLINE std::uint64_t under(Bounds bounds, float bar) {
    return lanes_above(BitsTag(), hn::BitCast(BitsTag(), hn::Set(BoostTag(), bar)), bounds);
  }

  void score_all_rivals(const std::int32_t* blocks) {
    // Over the winner's cost, and under the padding's.
    const auto bar_now = [&] {
      return best_ > 0 ? static_cast<float>((1 + 0x1p-22) / best_) : 1e20F;
    };
    float bar = bar_now();
    for (std::size_t block = 0; block < round_.length / gene_padding; ++block) {
      if (under(hn::Load(BitsTag(), blocks + (block * boost_lanes)), bar) == 0) continue;
      score_block(block, bar);
      bar = bar_now();
    }
  }

  HWY_INLINE void score_block(std::size_t block, float bar) {
    const BoostTag tag;
    const std::size_t start = block * gene_padding;
    const Floats rss = hn::Set(tag, rss_ * under_one);
    std::uint64_t hits = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < gene_padding; i += boost_lanes)
      hits |= under(cost_bound(round_.bounds, start + i, rss, hn::Load(tag, b_ + start + i)), bar)
              << i;
    for (; hits != 0; hits &= hits - 1) {
      const auto gene = static_cast<std::uint32_t>(start + std::countr_zero(hits));
      if (gene == target_) continue;
      const double score = posterior(*round_.prior, round_.standings[gene], rss_, b_[gene]);
      if (score > best_ || (score == best_ && gene < winner_)) {
        best_ = score;
        winner_ = gene;
      }
    }
  }

  const BoostRound& round_;
  std::size_t target_;
  const float* b_;
  float rss_;
  double best_ = 0;
  std::uint32_t winner_ = 0;
};

/// A few targets are screened before any is decided, so that their latencies overlap.
inline void pick_sources(const BoostRound& round, std::size_t begin, std::size_t end) {
  constexpr std::size_t group = 8;
  const std::size_t bounds_per_target = round.length / gene_padding * boost_lanes;
  const auto blocks = aligned_array<std::int32_t>(group * bounds_per_target);
  const auto target_at = [&](std::size_t i) {
    return round.backward ? end - 1 - std::min(i, end - begin - 1) : std::min(begin + i, end - 1);
  };
  std::array<Screen, group> screens{};
  for (std::size_t first = 0; first < end - begin; first += group) {
    const std::size_t count = std::min(group, end - begin - first);
    for (std::size_t i = 0; i < count; ++i) {
      screens[i] = update_and_screen(round, target_at(first + i), target_at(first + i + 1),
                                     &blocks[i * bounds_per_target]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t target = target_at(first + i);
      round.picks[target] =
          Contest(round, target).decide(screens[i], &blocks[i * bounds_per_target]);
    }
  }
}

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
