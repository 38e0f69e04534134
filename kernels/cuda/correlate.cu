#include <algorithm>

#include "cuda/correlate.cuh"

namespace binet::cuda {
namespace {

std::size_t tile_side(ProfileView tumor, ProfileView stroma, std::size_t bytes,
                      std::size_t longest) {
  // Thousands of blocks for the product, and few enough tiles that waiting on each costs nothing.
  std::size_t side = std::min<std::size_t>(8192, longest);
  const auto bytes_at = [&](std::size_t length) {
    const std::size_t rows = std::min<std::size_t>(length, tumor.rows);
    const std::size_t columns = std::min<std::size_t>(length, stroma.rows);
    return (rows * columns * (sizeof(double) + sizeof(float))) +
           ((rows + columns) * tumor.stride * sizeof(double));
  };
  while (side > 1 && bytes_at(side) > bytes) side /= 2;
  return side;
}

}  // namespace

TiledProduct::TiledProduct(const Blas& blas, ProfileView tumor, ProfileView stroma,
                           std::size_t bytes, std::size_t longest_side)
    : blas_(blas),
      tumor_(tumor),
      stroma_(stroma),
      tile_rows_(std::min<std::size_t>(tumor.rows, tile_side(tumor, stroma, bytes, longest_side))),
      tile_columns_(
          std::min<std::size_t>(stroma.rows, tile_side(tumor, stroma, bytes, longest_side))),
      rows_(tile_rows_ * tumor.stride),
      columns_(tile_columns_ * stroma.stride),
      weights_(tile_rows_ * tile_columns_) {}

Tile TiledProduct::compute(std::size_t first_row, std::size_t end_row, std::size_t first_column,
                           std::size_t end_column) {
  const std::size_t rows = std::min(tile_rows_, end_row - first_row);
  const std::size_t columns =
      std::min(tile_columns_, std::min<std::size_t>(stroma_.rows, end_column) - first_column);
  launch(widen_profiles, {.blocks = rows, .threads = row_threads}, tumor_, first_row, rows_.data());
  launch(widen_profiles, {.blocks = columns, .threads = row_threads}, stroma_, first_column,
         columns_.data());
  // Every partial sum is a whole number under 2^53, so the product is exact in any order.
  blas_.inner_products(rows_.data(), rows, columns_.data(), columns, tumor_.stride,
                       weights_.data());
  return {.weights = weights_.data(),
          .first_row = static_cast<std::uint32_t>(first_row),
          .rows = static_cast<std::uint32_t>(rows),
          .first_column = static_cast<std::uint32_t>(first_column),
          .columns = static_cast<std::uint32_t>(columns)};
}

void TiledProduct::correlate(std::size_t first_row, std::span<float> out) {
  if (correlations_.size() == 0) correlations_ = DeviceArray<float>(weights_.size());
  const std::size_t width = stroma_.rows;
  const std::size_t end_row = first_row + (out.size() / width);
  for (std::size_t row = first_row; row < end_row; row += tile_rows_) {
    for (std::size_t column = 0; column < width; column += tile_columns_) {
      const Tile tile = compute(row, end_row, column);
      launch(round_to_correlations, {.blocks = tile.rows, .threads = row_threads}, tile,
             correlations_.data());
      const std::size_t row_bytes = tile.columns * sizeof(float);
      check(cudaMemcpy2D(&out[((row - first_row) * width) + column], width * sizeof(float),
                         correlations_.data(), row_bytes, row_bytes, tile.rows,
                         cudaMemcpyDeviceToHost),
            "finish its work");
    }
  }
}

Tally TiledProduct::select(const Tile& tile, Weight least, DeviceArray<std::uint64_t>& edges,
                           std::size_t listed) {
  const Tally start{.edges = listed, .strongest = 0};
  tally_.upload({&start, 1});
  launch(select_edges, {.blocks = tile.rows, .threads = row_threads}, tile,
         static_cast<double>(least), edges.data(), edges.size(), tally_.data());
  return tally_.download(1)[0];
}

}  // namespace binet::cuda
