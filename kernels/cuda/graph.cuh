// What Thrust and one kernel do to each listed edge.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/neighbours.hpp"
#include "cuda/runtime.cuh"

namespace binet::cuda {

struct LevelAtMost {
  std::int32_t level;
  BINET_HOST_DEVICE bool operator()(std::uint64_t edge) const {
    return ListedEdge{edge}.level() <= level;
  }
};

struct LevelAtLeast {
  std::int32_t level;
  BINET_HOST_DEVICE bool operator()(std::uint64_t edge) const {
    return ListedEdge{edge}.level() >= level;
  }
};

struct LighterThan {
  Weight weight;
  BINET_HOST_DEVICE bool operator()(const Edge& edge) const { return edge.weight < weight; }
};

struct Reversed {
  BINET_HOST_DEVICE std::uint64_t operator()(std::uint64_t edge) const {
    return ListedEdge{edge}.reversed().bits;
  }
};

struct AsNeighbour {
  BINET_HOST_DEVICE Neighbour operator()(std::uint64_t edge) const {
    return ListedEdge{edge}.neighbour();
  }
};

/// The least word that an edge from a row can have.
struct FirstWordOfRow {
  BINET_HOST_DEVICE std::uint64_t operator()(std::uint32_t row) const {
    return ListedEdge::make(row, 0, top_level).bits;
  }
};

inline constexpr unsigned weigh_warps = 8;

/// The exact weights of tumor-to-stroma edges, a warp for each.
__global__ void weigh_edges(ProfileView tumor, ProfileView stroma, const std::uint64_t* listed,
                            std::size_t count, Edge* out) {
  const std::size_t index = (std::size_t{blockIdx.x} * weigh_warps) + warp();
  if (index >= count) return;
  const ListedEdge edge{listed[index]};
  const Weight weight =
      warp_sum(dot(tumor.row(edge.from()), stroma.row(edge.to()), tumor.stride, lane(), warp_size));
  if (lane() == 0) out[index] = {.weight = weight, .tumor = edge.from(), .stroma = edge.to()};
}

}  // namespace binet::cuda
