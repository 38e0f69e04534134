#include "cuda/graph.cuh"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/remove.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <limits>

#include "cuda/correlate.hpp"
#include "cuda/graph.hpp"

namespace binet::cuda {

DeviceGraph::DeviceGraph(const Blas& blas, ProfileView tumor, ProfileView stroma, EdgeFloor& floor,
                         Progress& progress)
    : view_{.tumor = {.profiles = tumor, .offsets = nullptr, .neighbours = nullptr},
            .stroma = {.profiles = stroma, .offsets = nullptr, .neighbours = nullptr},
            .floor = 0} {
  collect(blas, floor, progress);
  if (floor.hopeless()) edge_count_ = 0;
  view_.floor = floor.level();
  drop_edges_to(view_.floor);
  list_and_reverse(view_.tumor, by_tumor_);
  list_and_reverse(view_.stroma, by_stroma_);
}

void DeviceGraph::collect(const Blas& blas, EdgeFloor& floor, Progress& progress) {
  // An edge stands as a word and in two lists, and as a seed it is weighed and sorted.
  constexpr std::size_t bytes_per_edge = 8 + 8 + (8 + (2 * sizeof(Edge))) + 16;
  const ProfileView tumor = view_.tumor.profiles;
  const ProfileView stroma = view_.stroma.profiles;
  const std::size_t free = free_device_bytes();
  floor.limit_capacity(std::min(free / bytes_per_edge, std::size_t{tumor.rows} * stroma.rows));
  edges_ = DeviceArray<std::uint64_t>(floor.capacity());
  TiledProduct product(blas, tumor, stroma, free / 2);

  const auto select = [&](const Tile& tile, Weight least) {
    const Tally tally = product.select(tile, least, edges_, edge_count_);
    floor.observe(static_cast<Weight>(tally.strongest));
    return tally.edges;
  };
  for (std::size_t row = 0; row < tumor.rows; row += product.tile_rows()) {
    for (std::size_t column = 0; column < stroma.rows && !floor.hopeless();
         column += product.tile_columns()) {
      const Tile tile = product.compute(row, tumor.rows, column);
      // Until the floor has seen a weight, it would list half of the tile.
      if (floor.strongest() == 0) select(tile, std::numeric_limits<Weight>::max());
      std::int32_t swept_level = -1;
      std::size_t count = 0;
      while ((count = select(tile, floor.least_listed())) > edges_.size()) {
        if (swept_level == floor.level()) floor.raise();
        swept_level = floor.level();
        drop_edges_to(swept_level);
      }
      edge_count_ = count;
    }
    progress.advance(std::min(product.tile_rows(), tumor.rows - row));
  }
}

void DeviceGraph::drop_edges_to(std::int32_t level) {
  std::uint64_t* begin = edges_.data();
  edge_count_ =
      thrust::remove_if(BINET_ON_DEVICE, begin, begin + edge_count_, LevelAtMost{level}) - begin;
}

void DeviceGraph::list_and_reverse(SideView& side, Lists& lists) {
  std::uint64_t* begin = edges_.data();
  std::uint64_t* end = begin + edge_count_;
  thrust::sort(BINET_ON_DEVICE, begin, end);

  lists = {.offsets = DeviceArray<std::uint64_t>(side.profiles.rows + 1),
           .neighbours = DeviceArray<Neighbour>(edge_count_)};
  const auto first_words = thrust::make_transform_iterator(
      thrust::counting_iterator<std::uint32_t>(0), FirstWordOfRow());
  thrust::lower_bound(BINET_ON_DEVICE, begin, end, first_words,
                      first_words + (side.profiles.rows + 1), lists.offsets.data());
  thrust::transform(BINET_ON_DEVICE, begin, end, lists.neighbours.data(), AsNeighbour());
  thrust::transform(BINET_ON_DEVICE, begin, end, begin, Reversed());
  side.offsets = lists.offsets.data();
  side.neighbours = lists.neighbours.data();
}

std::optional<std::vector<Edge>> DeviceGraph::edges_from(Weight least, std::size_t limit) const {
  const std::uint64_t* begin = edges_.data();
  const std::uint64_t* end = begin + edge_count_;
  const LevelAtLeast may_reach{level_of(least)};
  const std::size_t candidates = thrust::count_if(BINET_ON_DEVICE, begin, end, may_reach);
  if (candidates == 0) return std::vector<Edge>();

  const DeviceArray<std::uint64_t> chosen(candidates);
  thrust::copy_if(BINET_ON_DEVICE, begin, end, chosen.data(), may_reach);
  const DeviceArray<Edge> weighed(candidates);
  Edge* first = weighed.data();
  launch(
      weigh_edges,
      {.blocks = (candidates + weigh_warps - 1) / weigh_warps, .threads = weigh_warps * warp_size},
      view_.tumor.profiles, view_.stroma.profiles, chosen.data(), candidates, first);
  const std::size_t count =
      thrust::remove_if(BINET_ON_DEVICE, first, first + candidates, LighterThan{least}) - first;
  if (count > limit) return std::nullopt;
  thrust::sort(BINET_ON_DEVICE, first, first + count, SeedOrder());
  return weighed.download(count);
}

}  // namespace binet::cuda
