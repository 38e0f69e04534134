// Kernels around the matrix product. A tile is a packed row-major block of exact weights, as
// doubles. In each kernel a block takes one row, and its threads stride along it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/neighbours.hpp"
#include "cuda/correlate.hpp"
#include "cuda/runtime.cuh"

namespace binet::cuda {

inline constexpr unsigned row_threads = 256;

/// Copies profiles, from `first_row` on, as doubles.
__global__ void widen_profiles(ProfileView profiles, std::size_t first_row, double* out) {
  const std::int32_t* profile = profiles.row(first_row + blockIdx.x);
  out += std::size_t{blockIdx.x} * profiles.stride;
  for (unsigned i = threadIdx.x; i < profiles.stride; i += row_threads) out[i] = profile[i];
}

__global__ void round_to_correlations(Tile tile, float* out) {
  const std::size_t start = std::size_t{blockIdx.x} * tile.columns;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < tile.columns; i += row_threads) {
    out[start + i] = static_cast<float>(to_correlation(tile.weights[start + i]));
  }
}

/// Appends the edges of weight `least` or more, in no order, and raises the tally's greatest
/// weight. The tally counts on past `capacity`, where nothing is written.
__global__ void select_edges(Tile tile, double least, std::uint64_t* edges, std::size_t capacity,
                             Tally* tally) {
  constexpr unsigned loads_in_flight = 4;
  const double* weights = tile.weights + (std::size_t{blockIdx.x} * tile.columns);
  double strongest = 0;
  for (unsigned base = threadIdx.x; base < tile.columns; base += loads_in_flight * row_threads) {
    double loaded[loads_in_flight];  // NOLINT(*-c-arrays): std::array has no device code
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      const unsigned column = base + (i * row_threads);
      loaded[i] = column < tile.columns ? weights[column] : 0;
    }
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      strongest = loaded[i] > strongest ? loaded[i] : strongest;
      if (loaded[i] < least) continue;
      const Counter slot = atomicAdd(&tally->edges, Counter{1});
      if (slot >= capacity) continue;
      edges[slot] = ListedEdge::make(tile.first_row + blockIdx.x,
                                     tile.first_column + base + (i * row_threads),
                                     level_of(static_cast<Weight>(loaded[i])))
                        .bits;
    }
  }
  strongest = warp_max(strongest);
  if (lane() == 0) atomicMax(&tally->strongest, static_cast<Counter>(strongest));
}

}  // namespace binet::cuda
