#include "mining/budget.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

/// An edge stands once as found, and then in a list on each side.
constexpr std::size_t found_edge_bytes = 8;
constexpr std::size_t listed_edge_bytes = 8;
/// A seed, and its place in SeedCoverage.
constexpr std::size_t seed_bytes = 16 + 9;
/// Longer lists than this cost more time than they save.
constexpr std::size_t useful_edges = std::size_t{32} << 20;

std::size_t bytes_of(const Tissue& tissue) {
  // An id and its gene, and the row's offsets in the lists of edges and of seeds.
  constexpr std::size_t row_overhead = (2 * sizeof(std::string)) + 32;
  std::size_t bytes = tissue.profiles.values.size() * sizeof(std::int32_t);
  for (const std::string& id : tissue.ids) bytes += row_overhead + (2 * id.size());
  return bytes;
}

}  // namespace

std::size_t spare_memory(const PreparedPair& pair, std::size_t memory) {
  constexpr std::size_t least_spare = std::size_t{64} << 10;
  const std::size_t held = bytes_of(pair.tumor) + bytes_of(pair.stroma);
  if (memory < held + least_spare) {
    throw InputError(
        fmt::format("--memory is too small: the prepared profiles alone take {}", megabytes(held)));
  }
  return memory - held;
}

MiningBudget::MiningBudget(const PreparedPair& pair, std::size_t memory, std::size_t max_seeds)
    : spare_bytes(spare_memory(pair, memory)),
      kernel_bytes(spare_bytes / 8),
      edges(std::min({spare_bytes / 2 / (found_edge_bytes + listed_edge_bytes),
                      std::max(useful_edges, 2 * max_seeds),
                      pair.tumor.profiles.rows * pair.stroma.profiles.rows})),
      seeds(std::min(max_seeds, spare_bytes / 3 / seed_bytes)) {}

std::size_t MiningBudget::binet_bytes(std::size_t seed_count, std::size_t held) const {
  return spare_bytes - std::min(spare_bytes, held + (seed_count * seed_bytes));
}

}  // namespace binet
