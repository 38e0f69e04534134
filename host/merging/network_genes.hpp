#pragma once

#include <cstdint>
#include <span>

#include "binet/mine.hpp"

namespace binet {

/// Sets a network's distinct genes from its rows. `listed` has a zero for each of the pair's genes,
/// before and after.
inline void list_genes(const PreparedPair& pair, BiNet& network, std::span<std::uint8_t> listed) {
  network.genes.reserve(network.tumor.size() + network.stroma.size());
  const auto add = [&](std::uint32_t gene) {
    if (listed[gene] == 0) network.genes.push_back(gene);
    listed[gene] = 1;
  };
  for (const std::uint32_t row : network.tumor) add(pair.tumor.genes[row]);
  for (const std::uint32_t row : network.stroma) add(pair.stroma.genes[row]);
  for (const std::uint32_t gene : network.genes) listed[gene] = 0;
}

}  // namespace binet
