#include "mining/coverage.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace binet {

SeedCoverage::SeedCoverage(std::span<const Edge> seeds, std::size_t tumor_rows,
                           std::size_t stroma_rows)
    : stroma_rows_(stroma_rows),
      open_(seeds.size(), 1),
      open_count_(seeds.size()),
      offsets_(tumor_rows + 1),
      entries_(seeds.size()) {
  for (const Edge& seed : seeds) ++offsets_[seed.tumor];
  std::inclusive_scan(offsets_.begin(), offsets_.end(), offsets_.begin());
  for (std::uint32_t seed = 0; seed < seeds.size(); ++seed) {
    entries_[--offsets_[seeds[seed].tumor]] = {.stroma = seeds[seed].stroma, .seed = seed};
  }
}

std::vector<std::vector<std::uint32_t>> SeedCoverage::seeds_inside(std::span<const Block> binets) {
  // Often enough to keep the scans short, and seldom enough to cost a fixed time per seed.
  if (5 * open_count_ + offsets_.size() / 8 < 4 * entries_.size()) drop_closed_entries();

  std::vector<std::vector<std::uint32_t>> inside(binets.size());
  for_each_part(binets.size(), 16, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint8_t> is_member(stroma_rows_);
    std::vector<std::uint32_t> found;
    for (std::size_t index = begin; index < end; ++index) {
      for (const std::uint32_t y : binets[index].stroma) is_member[y] = 1;
      found.clear();
      for (const std::uint32_t x : binets[index].tumor) {
        for (const Entry entry :
             std::span(entries_).subspan(offsets_[x], offsets_[x + 1] - offsets_[x])) {
          if (is_member[entry.stroma] != 0 && is_open(entry.seed)) found.push_back(entry.seed);
        }
      }
      inside[index] = found;
      for (const std::uint32_t y : binets[index].stroma) is_member[y] = 0;
    }
  });
  return inside;
}

void SeedCoverage::close(std::span<const std::uint32_t> seeds) {
  for (const std::uint32_t seed : seeds) {
    open_count_ -= open_[seed];
    open_[seed] = 0;
  }
}

void SeedCoverage::drop_closed_entries() {
  std::uint32_t kept = 0;
  std::uint32_t at = 0;
  for (std::size_t row = 1; row < offsets_.size(); ++row) {
    for (; at < offsets_[row]; ++at) {
      entries_[kept] = entries_[at];
      kept += open_[entries_[at].seed];
    }
    offsets_[row] = kept;
  }
  entries_.resize(kept);
}

}  // namespace binet
