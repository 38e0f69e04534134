#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "backend.hpp"

namespace binet {

/// Tracks which seeds are still open: not yet grown, and inside the block of no BiNet so far.
class SeedCoverage {
 public:
  struct Block {
    std::span<const std::uint32_t> tumor;
    std::span<const std::uint32_t> stroma;
  };

  SeedCoverage(std::span<const Edge> seeds, std::size_t tumor_rows, std::size_t stroma_rows);

  [[nodiscard]] bool is_open(std::size_t seed) const { return open_[seed] != 0; }
  [[nodiscard]] std::size_t open_count() const { return open_count_; }

  /// For each BiNet, the open seeds inside its block, its own among them.
  std::vector<std::vector<std::uint32_t>> seeds_inside(std::span<const Block> binets);

  void close(std::span<const std::uint32_t> seeds);

 private:
  struct Entry {
    std::uint32_t stroma;
    std::uint32_t seed;
  };

  void drop_closed_entries();

  std::size_t stroma_rows_;
  std::vector<std::uint8_t> open_;
  std::size_t open_count_;
  std::vector<std::uint32_t> offsets_;  ///< of each tumor row's entries
  std::vector<Entry> entries_;
};

}  // namespace binet
