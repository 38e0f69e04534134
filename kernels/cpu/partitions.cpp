#include "cpu/partitions.hpp"

#include <algorithm>

namespace binet::cpu {

void Partitions::reset(std::uint32_t entries) {
  words_ = word_count(entries);
  last_word_mask_ = UINT32_MAX >> ((32 * words_) - entries);
  facts_.clear();
  bits_.clear();
  table_.assign(4096, unknown);
}

Partitions::State Partitions::find_or_add(std::span<std::uint32_t> second) {
  const std::uint32_t swapped = second[0] & 1U;
  second.back() = ((second.back() ^ (0U - swapped)) & last_word_mask_) ^ (0U - swapped);
  std::uint64_t hash = 0;
  std::uint32_t any = 0;
  for (std::uint32_t& word : second) {
    word ^= 0U - swapped;
    hash = (hash + word) * 0x9E3779B97F4A7C15;
    any |= word;
  }

  std::uint32_t& slot = slot_of(second.data(), hash);
  if (slot != unknown) return (2 * slot) + swapped;
  const auto partition = static_cast<std::uint32_t>(facts_.size());
  slot = partition;
  bits_.insert(bits_.end(), second.begin(), second.end());
  facts_.push_back({.hash = hash, .one_group = any == 0});

  if (2 * facts_.size() > table_.size()) {
    table_.assign(2 * table_.size(), unknown);
    for (std::uint32_t index = 0; index <= partition; ++index)
      slot_of(bits(index), facts_[index].hash) = index;
  }
  return (2 * partition) + swapped;
}

std::uint32_t& Partitions::slot_of(const std::uint32_t* words, std::uint64_t hash) {
  for (std::size_t probe = hash >> 40;; ++probe) {
    std::uint32_t& slot = table_[probe & (table_.size() - 1)];
    if (slot == unknown ||
        (facts_[slot].hash == hash && std::equal(words, words + words_, bits(slot))))
      return slot;
  }
}

}  // namespace binet::cpu
