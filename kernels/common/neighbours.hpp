// Lists of the edges above a floor, and the bound that they give on a row's summed weight.
//
// A level is a weight rounded up to a multiple of 2^-11. Each partner's list is read from its
// strongest edge down to a floor of its own, at or above that of the lists. So
//
//     level(summed weight of a row) <= the sum of the floors + the row's summed excess over them.
//
// Growth keeps that summed excess for each row, and computes a row's exact sum only if the bound
// reaches the best sum known. The floors therefore affect the time taken and never the result.
#pragma once

#include <cstdint>

#include "binet/limits.hpp"
#include "common/weights.hpp"

namespace binet {

inline constexpr int level_shift = weight_bits - 11;
inline constexpr int row_bits = 20;
inline constexpr std::int32_t top_level = (1 << (32 - row_bits)) - 1;
static_assert(max_rows <= 1U << row_bits);

BINET_HOST_DEVICE inline std::int32_t level_of(Weight weight) {
  return static_cast<std::int32_t>(((weight - 1) >> level_shift) + 1);
}

/// The greatest weight of a level.
BINET_HOST_DEVICE inline Weight weight_of(std::int32_t level) {
  return Weight{level} << level_shift;
}

/// A row of the other side, and the level of the edge to it. Lesser words are stronger edges.
struct Neighbour {
  std::uint32_t bits;

  BINET_HOST_DEVICE static Neighbour make(std::uint32_t row, std::int32_t level) {
    return {static_cast<std::uint32_t>(top_level - level) << row_bits | row};
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t row() const {
    return bits & ((1U << row_bits) - 1);
  }
  [[nodiscard]] BINET_HOST_DEVICE std::int32_t level() const {
    return top_level - static_cast<std::int32_t>(bits >> row_bits);
  }
};

/// An edge of positive weight in one word. Sorting the words gives each row's list in order.
struct ListedEdge {
  std::uint64_t bits;

  BINET_HOST_DEVICE static ListedEdge make(std::uint32_t from, std::uint32_t to,
                                           std::int32_t level) {
    return {std::uint64_t{from} << 32 | Neighbour::make(to, level).bits};
  }
  [[nodiscard]] BINET_HOST_DEVICE Neighbour neighbour() const {
    return {static_cast<std::uint32_t>(bits)};
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t from() const {
    return static_cast<std::uint32_t>(bits >> 32);
  }
  [[nodiscard]] BINET_HOST_DEVICE std::uint32_t to() const { return neighbour().row(); }
  [[nodiscard]] BINET_HOST_DEVICE std::int32_t level() const { return neighbour().level(); }
  [[nodiscard]] BINET_HOST_DEVICE ListedEdge reversed() const {
    return make(to(), from(), level());
  }
};

/// One side's rows, with the listed edges of each by falling level.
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

/// The floors of one side's partners.
class PartnerFloors {
 public:
  BINET_HOST_DEVICE explicit PartnerFloors(std::int32_t of_lists) : of_lists_(of_lists) {}

  BINET_HOST_DEVICE void clear() { sum_ = 0; }

  /// Chooses the floor of a partner who joins while rows need a mean weight of `least_mean`.
  BINET_HOST_DEVICE std::int32_t add(double least_mean) {
    const auto wanted =
        static_cast<std::int32_t>(least_mean * (share_of_mean / (Weight{1} << level_shift)));
    const std::int32_t floor = wanted > of_lists_ ? wanted : of_lists_;
    sum_ += floor;
    return floor;
  }

  /// The least summed excess at which a row's summed weight can be `sum`.
  [[nodiscard]] BINET_HOST_DEVICE std::int32_t excess_for(Weight sum) const {
    return level_of(sum) - sum_;
  }

 private:
  /// Lower reads more of the lists; higher loosens the bound, and costs exact sums.
  static constexpr double share_of_mean = 0.87;

  std::int32_t of_lists_;
  std::int32_t sum_ = 0;
};

/// Rows share a running maximum of their summed excess in groups of one warp's width, so that a
/// search passes over most of them unread.
inline constexpr std::uint32_t group_size = 32;

BINET_HOST_DEVICE inline std::uint32_t group_count(std::uint32_t rows) {
  return (rows + group_size - 1) / group_size;
}

/// A group's maximum is 0 while it is untouched, and positive ever after, so that only the touched
/// groups need clearing for the next seed.
BINET_HOST_DEVICE inline std::int32_t touched_maximum(std::int32_t greatest) {
  return greatest > 0 ? greatest : 1;
}

/// The summed excess of a member, or of padding: no number of partners lifts it into a search.
inline constexpr std::int32_t excluded = -(1 << 30);
static_assert(2 * std::int64_t{max_binet_side + 1} * top_level < -excluded);

}  // namespace binet
