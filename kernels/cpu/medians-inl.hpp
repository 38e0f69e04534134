// The medians of both groups of many partitions at once, a partition to each byte lane.
//
// A walk through a gene's entries in rising order packs, for every lane, which of them are in the
// second group, eight to a byte. Running counts then point to the byte that holds each middle
// entry.

#if defined(BINET_CPU_MEDIANS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_MEDIANS_INL
#undef BINET_CPU_MEDIANS_INL
#else
#define BINET_CPU_MEDIANS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/splitter.hpp"
#include "cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

/// [byte][k]: the position of the byte's set bit number k.
inline constexpr auto kth_bit = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (std::uint8_t bit = 0, k = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1U) != 0) table[byte][k++] = bit;
    }
  }
  return table;
}();

class Medians {
 public:
  using Bytes = hn::CappedTag<std::uint8_t, Lloyd::max_lanes>;
  static constexpr std::size_t lanes = hn::MaxLanes(Bytes());

  explicit Medians(std::uint32_t entries)
      : entries_(entries),
        bytes_((entries + 7) / 8),
        sides_(aligned_array<std::uint8_t>(bytes_ * 8 * lanes)),
        packed_(aligned_array<std::uint8_t>(std::min(bytes_, stretch) * lanes)),
        counts_(aligned_array<std::uint8_t>(std::min(bytes_, stretch) * lanes)),
        before_(aligned_array<std::int16_t>((std::min(bytes_, stretch) + 1) * lanes)) {}

  /// How find() wants an entry named.
  static std::uint32_t place_of(std::uint32_t entry) { return entry * lanes; }

  /// As Lloyd::centre_on_medians takes them.
  void set_groups(std::span<const std::uint32_t* const> groups,
                  std::span<const std::uint32_t> sizes) {
    const Bytes tag;
    used_ = groups.size();
    for (std::size_t lane = 0; lane < used_; ++lane) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(groups[lane]);
      for (std::size_t byte = 0; byte < bytes_; ++byte)
        sides_[(byte * 8 * lanes) + lane] = bytes[byte];
      const auto second = static_cast<std::int32_t>(sizes[lane]);
      const auto first = static_cast<std::int32_t>(entries_) - second;
      ranks_[0][lane] = (first - 1) / 2;
      ranks_[1][lane] = first / 2;
      ranks_[2][lane] = (second - 1) / 2;
      ranks_[3][lane] = second / 2;
    }
    for (std::size_t byte = 0; byte < bytes_; ++byte) {
      std::uint8_t* sides = &sides_[byte * 8 * lanes];
      const auto bits = hn::Load(tag, sides);
#pragma GCC unroll 8
      for (std::size_t bit = 0; bit < 8; ++bit) {
        hn::Store(hn::VecFromMask(tag, hn::TestBit(bits, hn::Set(tag, 1U << bit))), tag,
                  sides + (bit * lanes));
      }
    }
    first_ranks_ = narrowed(ranks_);
  }

  /// `places` and `levels` are a gene's entries in rising order, padded to a multiple of 8 with
  /// any. Group g of a lane gets its median at out[(2 lane + g) stride].
  HWY_INLINE void find(const std::uint32_t* places, const std::int16_t* levels, std::int16_t* out,
                       std::size_t stride) {
    if (bytes_ <= stretch) {
      const Ranks<std::int16_t> holders = locate(places, bytes_, first_ranks_);
      for (std::size_t lane = 0; lane < used_; ++lane) {
        const auto level = [&](std::size_t middle) HWY_ATTR {
          return levels[position(lane, middle / 2, holders[middle][lane],
                                 first_ranks_[middle][lane])];
        };
        out[2 * lane * stride] = static_cast<std::int16_t>((level(0) + level(1)) >> 1);
        out[((2 * lane) + 1) * stride] = static_cast<std::int16_t>((level(2) + level(3)) >> 1);
      }
    } else {
      find_in_stretches(places, levels, out, stride);
    }
  }

 private:
  /// Counts within this many bytes of entries fit 16 bits.
  static constexpr std::size_t stretch = 1024;

  /// The lower and upper middle of the first group, then of the second, for each lane.
  template <class Number>
  using Ranks = std::array<std::array<Number, lanes>, 4>;

  static Ranks<std::int16_t> narrowed(const Ranks<std::int32_t>& ranks) {
    Ranks<std::int16_t> narrow{};
    for (std::size_t middle = 0; middle < 4; ++middle) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        narrow[middle][lane] = static_cast<std::int16_t>(
            std::clamp<std::int32_t>(ranks[middle][lane], -1, 8 * stretch));
      }
    }
    return narrow;
  }

  void find_in_stretches(const std::uint32_t* places, const std::int16_t* levels, std::int16_t* out,
                         std::size_t stride) {
    Ranks<std::int32_t> ranks = ranks_;
    for (std::size_t row = 0; row < 2 * used_; ++row) out[row * stride] = 0;
    for (std::size_t start = 0; start < bytes_; start += stretch) {
      const auto bytes = static_cast<std::int32_t>(std::min(stretch, bytes_ - start));
      const Ranks<std::int16_t> holders = locate(places + (8 * start), bytes, narrowed(ranks));
      for (std::size_t lane = 0; lane < used_; ++lane) {
        const std::int32_t second = before_[(bytes * lanes) + lane];
        for (std::size_t middle = 0; middle < 4; ++middle) {
          std::int32_t& rank = ranks[middle][lane];
          if (rank >= 0 && holders[middle][lane] < bytes) {
            const std::size_t at =
                (8 * start) + position(lane, middle / 2, holders[middle][lane], rank);
            out[((2 * lane) + (middle / 2)) * stride] += levels[at] / 2;
          }
          rank -= middle < 2 ? (8 * bytes) - second : second;
        }
      }
    }
  }

  /// For each rank, the byte that holds it; `bytes` if none does.
  HWY_INLINE Ranks<std::int16_t> locate(const std::uint32_t* places, std::size_t bytes,
                                        const Ranks<std::int16_t>& ranks) {
    const Bytes tag;
    const std::uint8_t* HWY_RESTRICT sides = sides_.get();
    std::uint8_t* HWY_RESTRICT packed = packed_.get();
    std::uint8_t* HWY_RESTRICT counts = counts_.get();
    std::int16_t* HWY_RESTRICT before = before_.get();
    for (std::size_t byte = 0; byte < bytes; ++byte, places += 8) {
      // Averaging with 0 or 255 shifts one bit in from the top.
      auto bits = hn::Zero(tag);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i)
        bits = hn::AverageRound(bits, hn::Load(tag, sides + places[i]));
      hn::Store(bits, tag, packed + (byte * lanes));
      hn::Store(hn::PopulationCount(bits), tag, counts + (byte * lanes));
    }

    const hn::CappedTag<std::int16_t, lanes> wide;
    const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
    Ranks<std::int16_t> holders;  // NOLINT(*-member-init): the lanes in use are set below
    for (std::size_t lane = 0; lane < used_; lane += hn::Lanes(wide)) {
      // NOLINTBEGIN(*-c-arrays): std::array's members would lack this instruction set's attributes.
      hn::Vec<decltype(wide)> rank[4];
      hn::Vec<decltype(wide)> holder[4];
      hn::Vec<decltype(wide)> seen[2] = {hn::Zero(wide), hn::Zero(wide)};
      // NOLINTEND(*-c-arrays)
      for (std::size_t middle = 0; middle < 4; ++middle) {
        rank[middle] = hn::LoadU(wide, &ranks[middle][lane]);
        holder[middle] = hn::Set(wide, static_cast<std::int16_t>(bytes));
      }
      hn::Store(seen[1], wide, before + lane);
      for (std::size_t byte = 0; byte < bytes; ++byte) {
        const auto count = hn::PromoteTo(wide, hn::Load(narrow, counts + (byte * lanes) + lane));
        seen[0] = hn::Add(seen[0], hn::Sub(hn::Set(wide, 8), count));
        seen[1] = hn::Add(seen[1], count);
        hn::Store(seen[1], wide, before + ((byte + 1) * lanes) + lane);
#pragma GCC unroll 4
        for (std::size_t middle = 0; middle < 4; ++middle) {
          holder[middle] = hn::Add(holder[middle],
                                   hn::VecFromMask(wide, hn::Gt(seen[middle / 2], rank[middle])));
        }
      }
      for (std::size_t middle = 0; middle < 4; ++middle)
        hn::StoreU(holder[middle], wide, &holders[middle][lane]);
    }
    return holders;
  }

  /// Where a group's entry of some rank stands, given the byte that holds it.
  [[nodiscard]] HWY_INLINE std::size_t position(std::size_t lane, std::size_t group,
                                                std::size_t byte, std::size_t rank) const {
    const std::size_t second = before_[(byte * lanes) + lane];
    const std::uint8_t bits = packed_[(byte * lanes) + lane];
    return (8 * byte) + (group == 1 ? kth_bit[bits][rank - second]
                                    : kth_bit[bits ^ 0xFFU][rank + second - (8 * byte)]);
  }

  std::uint32_t entries_;
  std::size_t bytes_;
  std::size_t used_ = 0;
  AlignedArray<std::uint8_t> sides_;   ///< entry, lane: 255 in the second group
  AlignedArray<std::uint8_t> packed_;  ///< byte, lane
  AlignedArray<std::uint8_t> counts_;  ///< of the bits in each
  AlignedArray<std::int16_t> before_;  ///< the counts before each
  Ranks<std::int32_t> ranks_{};
  Ranks<std::int16_t> first_ranks_{};
};

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
