// How well the kept BiNets of a cell are matched in the cells around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace binet {

/// A rule's kept BiNets, in order of discovery.
struct KeptSets {
  std::vector<std::uint32_t> sets;  ///< indices into the distinct sets
  std::vector<std::size_t> counts;  ///< how many of them each beta has; the lowest beta first
};

/// `rules` is a grid with `taus` to a row. For each rule and then each beta: the mean, over the
/// cell's kept BiNets and its neighbours along the three axes, of the best Jaccard index of genes
/// there. NaN with no BiNet or no neighbour.
std::vector<double> stabilities(std::vector<std::vector<std::uint32_t>> sets, std::size_t genes,
                                std::span<const KeptSets> rules, std::size_t taus);

}  // namespace binet
