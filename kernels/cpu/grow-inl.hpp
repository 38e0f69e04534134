// One side of a growing BiNet on the CPU. common/neighbours.hpp explains the bound that it keeps.

#if defined(BINET_CPU_GROW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_GROW_INL
#undef BINET_CPU_GROW_INL
#else
#define BINET_CPU_GROW_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "common/growth.hpp"
#include "common/neighbours.hpp"
#include "cpu/product-inl.hpp"
#include "cpu/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

using BoundTag = hn::CappedTag<std::int32_t, group_size>;

/// The greatest of group_size values, in every lane.
HWY_INLINE hn::Vec<BoundTag> greatest_of_group(const std::int32_t* values) {
  const BoundTag tag;
  auto greatest = hn::Load(tag, values);
#pragma GCC unroll 8
  for (std::size_t i = hn::Lanes(tag); i < group_size; i += hn::Lanes(tag)) {
    greatest = hn::Max(greatest, hn::Load(tag, values + i));
  }
  return greatest;
}

HWY_INLINE std::int32_t greatest_lane(hn::Vec<BoundTag> values) {
  return hn::GetLane(hn::MaxOfLanes(BoundTag(), values));
}

/// A bit for each of group_size values that is at least `least`.
HWY_INLINE std::uint32_t reaching(const std::int32_t* values, std::int32_t least) {
  const BoundTag tag;
  const auto bar = hn::Set(tag, least - 1);
  std::uint32_t bits = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < group_size; i += hn::Lanes(tag)) {
    bits |= static_cast<std::uint32_t>(lanes_above(tag, hn::Load(tag, values + i), bar)) << i;
  }
  return bits;
}

HWY_INLINE std::uint32_t lowest_bit(std::uint32_t bits) {
  return static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
}

class Side {
 public:
  Side(const SideView& own, const SideView& other, std::int32_t floor)
      : own_(own.profiles),
        other_(other),
        floors_(floor),
        groups_(group_count(own_.rows)),
        padded_groups_(group_count(groups_) * group_size),
        excess_(aligned_array<std::int32_t>(std::size_t{groups_} * group_size)),
        group_max_(aligned_array<std::int32_t>(padded_groups_)),
        sum_(own_.stride),
        narrow_sum_(own_.stride) {
    std::fill_n(group_max_.get(), padded_groups_, excluded);
    std::fill_n(group_max_.get(), groups_, 1);
    clear();
  }

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] const std::vector<std::uint32_t>& members() const { return members_; }

  void clear() {
    const BoundTag tag;
    for (std::uint32_t base = 0; base < padded_groups_; base += group_size) {
      std::uint32_t touched = reaching(&group_max_[base], 1);
      for (; touched != 0; touched &= touched - 1) {
        std::int32_t* group = rows_of(base + lowest_bit(touched));
#pragma GCC unroll 8
        for (std::size_t i = 0; i < group_size; i += hn::Lanes(tag)) {
          hn::Store(hn::Zero(tag), tag, group + i);
        }
      }
    }
    std::fill_n(group_max_.get(), groups_, 0);
    std::fill(excess_.get() + own_.rows, rows_of(groups_), excluded);
    std::ranges::fill(sum_, 0);
    members_.clear();
    floors_.clear();
    partners_ = 0;
  }

  void admit(std::uint32_t row) {
    members_.push_back(row);
    excess_[row] = excluded;
    refresh(row / group_size);
  }

  void add_partner(std::uint32_t row, double least_mean) {
    const std::int32_t floor = floors_.add(least_mean);
    ++partners_;
    std::int32_t* HWY_RESTRICT excess = excess_.get();
    std::int32_t* HWY_RESTRICT group_max = group_max_.get();
    const Neighbour* end = other_.neighbours + other_.offsets[row + 1];
    for (const Neighbour* at = other_.neighbours + other_.offsets[row]; at != end; ++at) {
      const Neighbour neighbour = *at;
      if (neighbour.level() <= floor) break;
      const std::int32_t raised = excess[neighbour.row()] += neighbour.level() - floor;
      std::int32_t& greatest = group_max[neighbour.row() / group_size];
      greatest = HWY_MAX(greatest, raised);
    }
    const std::int32_t* HWY_RESTRICT profile = other_.profiles.row(row);
    std::int64_t* HWY_RESTRICT sum = sum_.data();
    std::int32_t* HWY_RESTRICT narrow_sum = narrow_sum_.data();
    for (std::size_t i = 0, count = sum_.size(); i < count; ++i) {
      sum[i] += profile[i];
      narrow_sum[i] = static_cast<std::int32_t>(sum[i]);
    }
  }

  Offer best(Weight least) {
    auto greatest = greatest_of_group(group_max_.get());
    for (std::uint32_t base = group_size; base < padded_groups_; base += group_size) {
      greatest = hn::Max(greatest, greatest_of_group(&group_max_[base]));
    }
    const std::int32_t top = greatest_lane(greatest);
    std::int32_t needed = floors_.excess_for(least);
    Offer best;
    if (top < needed) return best;

    // The row with the highest bound is nearly always the best, and its sum rules out the most.
    std::uint32_t base = 0;
    std::uint32_t groups = 0;
    while ((groups = reaching(&group_max_[base], top)) == 0) base += group_size;
    const std::uint32_t top_group = base + lowest_bit(groups);
    const std::uint32_t top_rows = reaching(rows_of(top_group), top);
    if (top_rows != 0) evaluate((top_group * group_size) + lowest_bit(top_rows), best, needed);
    const std::uint32_t first = best.row;

    for (base = 0; base < padded_groups_; base += group_size) {
      for (groups = reaching(&group_max_[base], needed); groups != 0; groups &= groups - 1) {
        const std::uint32_t group = base + lowest_bit(groups);
        for (std::uint32_t rows = reaching(rows_of(group), needed); rows != 0; rows &= rows - 1) {
          const std::uint32_t row = (group * group_size) + lowest_bit(rows);
          if (row != first) evaluate(row, best, needed);
        }
        refresh(group);
      }
    }
    return best;
  }

 private:
  /// Up to this many profiles add up within 32 bits.
  static constexpr int narrow_partners = 127;

  std::int32_t* rows_of(std::uint32_t group) {
    return excess_.get() + (std::size_t{group} * group_size);
  }

  void refresh(std::uint32_t group) {
    const std::int32_t greatest = greatest_lane(greatest_of_group(rows_of(group)));
    group_max_[group] = touched_maximum(greatest);
  }

  /// Computes a row's exact sum, which also becomes its bound from here on.
  HWY_INLINE void evaluate(std::uint32_t row, Offer& best, std::int32_t& needed) {
    const Offer offer{.sum = partners_ <= narrow_partners
                                 ? exact_dot(own_.row(row), narrow_sum_.data(), own_.stride)
                                 : dot(own_.row(row), sum_.data(), own_.stride),
                      .row = row};
    const std::int32_t excess = floors_.excess_for(offer.sum);
    excess_[row] = excess;
    needed = std::max(needed, excess);
    if (offer.beats(best)) best = offer;
  }

  ProfileView own_;
  SideView other_;
  PartnerFloors floors_;
  std::uint32_t groups_;
  std::uint32_t padded_groups_;
  AlignedArray<std::int32_t> excess_;
  AlignedArray<std::int32_t> group_max_;
  std::vector<std::int64_t> sum_;  ///< of the partners' profiles
  std::vector<std::int32_t> narrow_sum_;
  std::vector<std::uint32_t> members_;
  int partners_ = 0;
};

class SimdGrower final : public Grower {
 public:
  explicit SimdGrower(const GraphView& graph)
      : tumor_(graph.tumor, graph.stroma, graph.floor),
        stroma_(graph.stroma, graph.tumor, graph.floor) {}

  HWY_FLATTEN Members grow(const Edge& seed, const GrowthRule& rule) override {
    tumor_.clear();
    stroma_.clear();
    grow_binet(tumor_, stroma_, seed, rule);
    return {.tumor = tumor_.members(), .stroma = stroma_.members()};
  }

 private:
  Side tumor_;
  Side stroma_;
};

inline std::unique_ptr<Grower> make_grower(const GraphView& graph) {
  return std::make_unique<SimdGrower>(graph);
}

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
