#include "cpu/partitions.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <string_view>

namespace binet::cpu {

void Partitions::reset(std::uint32_t entries) {
  words_ = word_count(entries);
  last_word_mask_ = UINT32_MAX >> ((32 * words_) - entries);
  facts_.clear();
  bits_.clear();
  table_.assign(2048, unknown);
}

Partitions::State Partitions::find_or_add(std::span<std::uint32_t> second) {
  const std::uint32_t swapped = second[0] & 1U;
  for (std::uint32_t& word : second) word ^= 0U - swapped;
  second.back() &= last_word_mask_;

  std::uint32_t& slot = slot_of(second.data());
  if (slot != unknown) return (2 * slot) + swapped;
  const auto partition = static_cast<std::uint32_t>(facts_.size());
  slot = partition;
  bits_.insert(bits_.end(), second.begin(), second.end());
  Facts& added = facts_.emplace_back();
  for (const std::uint32_t word : second) added.size += std::popcount(word);

  if (2 * facts_.size() > table_.size()) {
    table_.assign(2 * table_.size(), unknown);
    for (std::uint32_t index = 0; index <= partition; ++index) slot_of(bits(index)) = index;
  }
  return (2 * partition) + swapped;
}

std::uint32_t& Partitions::slot_of(const std::uint32_t* words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words),
                               words_ * sizeof(std::uint32_t));
  for (std::size_t probe = std::hash<std::string_view>()(bytes);; ++probe) {
    std::uint32_t& slot = table_[probe & (table_.size() - 1)];
    if (slot == unknown || std::equal(words, words + words_, bits(slot))) return slot;
  }
}

}  // namespace binet::cpu
