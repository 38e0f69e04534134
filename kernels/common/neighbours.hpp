// Lists of the edges above a floor, and the bound that they give on a row's summed weight.
//
// A level is a weight rounded up to a multiple of 2^-11. Every edge that is not listed has a level
// of at most `floor`, so for b partners
//
//     level(summed weight of a row) <= b floor + the summed excess of its listed edges to them.
//
// Growth keeps that summed excess for each row, and computes a row's exact sum only if the bound
// reaches the best sum known. The floor therefore affects the time taken and never the result.
#pragma once

#include <cstdint>

#include "binet/limits.hpp"
#include "common/weights.hpp"

namespace binet {

inline constexpr int level_shift = weight_bits - 11;
inline constexpr int level_bits = 12;
inline constexpr std::uint32_t level_mask = (1U << level_bits) - 1;
static_assert(max_rows <= 1U << (32 - level_bits));

BINET_HOST_DEVICE inline std::int32_t level_of(Weight weight) {
  return static_cast<std::int32_t>(((weight - 1) >> level_shift) + 1);
}

/// The greatest weight of a level.
BINET_HOST_DEVICE inline Weight weight_of(std::int32_t level) {
  return Weight{level} << level_shift;
}

/// A row of the other side, and by how many levels the edge to it passes the floor.
struct Neighbour {
  std::uint32_t bits;

  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t row() const { return bits >> level_bits; }
  [[nodiscard]] BINET_HOST_DEVICE std::int32_t excess() const {
    return static_cast<std::int32_t>(bits & level_mask);
  }
};

/// An edge of positive weight in one word. Sorting the words groups the edges by `from`.
struct ListedEdge {
  std::uint64_t bits;

  BINET_HOST_DEVICE static ListedEdge make(std::uint32_t from, std::uint32_t to,
                                           std::int32_t level) {
    return {std::uint64_t{from} << 32 | to << level_bits | static_cast<std::uint32_t>(level)};
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t from() const {
    return static_cast<std::uint32_t>(bits >> 32);
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t to() const {
    return static_cast<std::uint32_t>(bits) >> level_bits;
  }
  [[nodiscard]] BINET_HOST_DEVICE std::int32_t level() const {
    return static_cast<std::int32_t>(bits & level_mask);
  }
  [[nodiscard]] BINET_HOST_DEVICE ListedEdge reversed() const {
    return make(to(), from(), level());
  }
  [[nodiscard]] BINET_HOST_DEVICE Neighbour neighbour(std::int32_t floor) const {
    return {static_cast<std::uint32_t>(bits) - static_cast<std::uint32_t>(floor)};
  }
};

/// One side's rows, with the listed edges of each.
struct SideView {
  ProfileView profiles;
  const std::uint64_t* offsets;  ///< rows + 1 positions in `neighbours`
  const Neighbour* neighbours;
};

struct GraphView {
  SideView tumor;
  SideView stroma;
  std::int32_t floor;
};

/// The least summed excess at which a row's summed weight to `partners` rows can be `sum`.
BINET_HOST_DEVICE inline std::int32_t excess_for(Weight sum, int partners, std::int32_t floor) {
  return level_of(sum) - (partners * floor);
}

/// Rows share a running maximum of their summed excess in groups of one warp's width, so that a
/// search passes over most of them unread.
inline constexpr std::uint32_t group_size = 32;

BINET_HOST_DEVICE inline std::uint32_t group_count(std::uint32_t rows) {
  return (rows + group_size - 1) / group_size;
}

/// The summed excess of a member, or of padding: no number of partners lifts it into a search.
inline constexpr std::int32_t excluded = -(1 << 30);
static_assert(2 * std::int64_t{max_binet_side + 1} * level_mask < -excluded);

}  // namespace binet
