// The tumor x stroma matrix, one tile at a time, so that it may exceed the device's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "common/weights.hpp"
#include "cuda/blas.hpp"
#include "cuda/runtime.cuh"

namespace binet::cuda {

struct Tile {
  const double* weights;
  std::uint32_t first_row;
  std::uint32_t rows;
  std::uint32_t first_column;
  std::uint32_t columns;
};

struct Tally {
  Counter edges;
  Counter strongest;
};

/// Owns the space for one tile. The handle and the profiles, in device memory, outlive it.
class TiledProduct {
 public:
  /// Tiles are as large as pays, within about `bytes` of device memory and `longest_side`.
  TiledProduct(const Blas& blas, ProfileView tumor, ProfileView stroma, std::size_t bytes,
               std::size_t longest_side = SIZE_MAX);

  [[nodiscard]] std::size_t tile_rows() const { return tile_rows_; }
  [[nodiscard]] std::size_t tile_columns() const { return tile_columns_; }

  /// The tile that starts here and ends by `end_row` and `end_column`. It holds until the next
  /// call.
  Tile compute(std::size_t first_row, std::size_t end_row, std::size_t first_column,
               std::size_t end_column = SIZE_MAX);

  /// Fills `out`, on the host, with whole rows of correlations from `first_row` on.
  void correlate(std::size_t first_row, std::span<float> out);

  /// Writes the tile's edges of positive weight `least` or more after the first `listed` of
  /// `edges`. The tally counts both kinds; if it passes the array's size, some were not written.
  Tally select(const Tile& tile, Weight least, DeviceArray<std::uint64_t>& edges,
               std::size_t listed);

 private:
  const Blas& blas_;
  ProfileView tumor_;
  ProfileView stroma_;
  std::size_t tile_rows_;
  std::size_t tile_columns_;
  DeviceArray<double> rows_;
  DeviceArray<double> columns_;
  DeviceArray<double> weights_;
  DeviceArray<float> correlations_;
  DeviceArray<Tally> tally_{1};
};

}  // namespace binet::cuda
