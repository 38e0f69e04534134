#include "enrichment/gene_numbers.hpp"

#include <strings.h>

#include <algorithm>
#include <bit>

#include "core/wording.hpp"

namespace binet {

namespace {

std::uint32_t caseless_hash(const std::string& gene) {
  constexpr std::uint64_t case_bit = 0x20;
  std::uint64_t hash = 0;
  for (const char letter : gene)
    hash = std::rotl(hash, 7) ^ (static_cast<unsigned char>(letter) | case_bit);
  return (hash * 0x9E3779B97F4A7C15) >> 32;
}

}  // namespace

std::size_t GeneNumbers::slot_of(const std::string& gene, std::uint32_t hash) const {
  for (std::size_t slot = (hash * slots_.size()) >> 32;; slot = (slot + 1) & (slots_.size() - 1)) {
    if (slots_[slot].number == absent) return slot;
    if (slots_[slot].hash != hash) continue;
    const std::string& known = spellings_[slots_[slot].number];
    if (known == gene || lowercase(known) == lowercase(gene)) return slot;
  }
}

void GeneNumbers::rebuild() {
  slots_.assign(std::bit_ceil((8 * size()) + 64), {});
  for (std::uint32_t number = 0; number < size(); ++number) {
    const std::uint32_t hash = caseless_hash(spellings_[number]);
    slots_[slot_of(spellings_[number], hash)] = {.hash = hash, .number = number};
  }
}

void GeneNumbers::add(std::span<const std::string> genes) {
  for (const std::string& gene : genes) {
    const std::uint32_t hash = caseless_hash(gene);
    Slot& slot = slots_[slot_of(gene, hash)];
    if (slot.number != absent) {
      if (gene < spellings_[slot.number]) spellings_[slot.number] = gene;
      continue;
    }
    slot = {.hash = hash, .number = static_cast<std::uint32_t>(size())};
    spellings_.push_back(gene);
    if (2 * size() > slots_.size()) rebuild();
  }
}

void GeneNumbers::seal() {
  std::ranges::sort(spellings_, [](const std::string& a, const std::string& b) {
    return strcasecmp(a.c_str(), b.c_str()) < 0;
  });
  rebuild();
}

std::uint32_t GeneNumbers::find(const std::string& gene) const {
  return slots_[slot_of(gene, caseless_hash(gene))].number;
}

std::vector<std::uint32_t> GeneNumbers::find_all(std::span<const std::string> genes) const {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(genes.size());
  for (const std::string& gene : genes) {
    if (const std::uint32_t number = find(gene); number != absent) numbers.push_back(number);
  }
  if (!std::ranges::is_sorted(numbers)) std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return numbers;
}

}  // namespace binet
