// The rule by which a target gene picks its source in a round of boosting.
//
// With r the target's residual, a device keeps b_j = x_j . r for every gene j, in float32. When r
// loses step * x_k, each b_j loses step * G_kj, where G is the Gram matrix. So a round subtracts
// one scaled Gram row for each target, and takes an argmax.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/host_device.hpp"

namespace binet {

/// A duplicated gene would take the residual sum of squares to 0, or past it.
inline constexpr double least_rss = 0x1p-20;

/// Of the genes' weighted degrees. One more bin takes what passes the greatest degree.
inline constexpr std::uint32_t degree_bins = 10;
/// Where a gene stands that is nobody's source yet.
inline constexpr std::uint32_t no_bin = degree_bins;

/// A gene's place in the histogram of degrees at the start of a round.
struct alignas(8) Standing {
  float room;  ///< the least |b| that would take it out of its bin
  std::uint32_t bin;
};

/// The scale-free prior of one network in one round.
struct PriorTable {
  /// How well a power law fits once a gene has moved from a bin, or from none, to a bin.
  double fit[degree_bins + 1][degree_bins + 1];  // NOLINT(*-c-arrays): for device code
  float bins_per_b;
};

/// What the last round did to a target: its residual lost `step` times gene `source`.
struct Move {
  std::uint32_t source;
  float step;
  float rss;  ///< of the residual that is left
};

struct Pick {
  std::uint32_t source;
  float b;

  friend bool operator==(const Pick&, const Pick&) = default;
};

/// The bin that a gene ends in if it is picked with a small |b|.
BINET_HOST_DEVICE inline std::uint32_t nearest_bin(std::uint32_t bin) {
  return bin == no_bin ? 0 : bin;
}

/// exp(-log RSS + log C2). The greatest wins, and a tie goes to the earlier gene.
BINET_HOST_DEVICE inline double posterior(const PriorTable& prior, Standing standing, float rss,
                                          float b) {
  const float size = b < 0 ? -b : b;
  const std::uint32_t from = nearest_bin(standing.bin);
  const auto leaves = static_cast<std::uint32_t>(size >= standing.room);
  const float further = (size - standing.room) * prior.bins_per_b;
  const auto left = static_cast<float>(degree_bins - from - 1);
  const auto skipped = static_cast<std::int32_t>(further < left ? further : left);
  const std::uint32_t to = from + (leaves * (1 + skipped));
  const double after = double{rss} - (double{b} * b);
  return prior.fit[standing.bin][to] / (after > least_rss ? after : least_rss);
}

/// Rows of the Gram matrix and of the b_j are padded with zeros to a multiple of this.
inline constexpr std::size_t gene_padding = 32;

inline std::size_t padded_genes(std::size_t genes) {
  return (genes + gene_padding - 1) / gene_padding * gene_padding;
}

}  // namespace binet
