#include "enrichment/gene_numbers.hpp"

#include <strings.h>

#include <algorithm>

#include "core/wording.hpp"

namespace binet {

std::size_t GeneNumbers::Hash::operator()(const std::string& gene) const {
  constexpr std::size_t case_bit = 0x20;
  std::size_t hash = 0;
  for (const char letter : gene)
    hash = (hash * 131) + (static_cast<unsigned char>(letter) | case_bit);
  return hash;
}

bool GeneNumbers::Equal::operator()(const std::string& a, const std::string& b) const {
  return a == b || (a.size() == b.size() && lowercase(a) == lowercase(b));
}

void GeneNumbers::add(std::span<const std::string> genes) {
  for (const std::string& gene : genes) {
    const auto [entry, fresh] = numbers_.try_emplace(gene, spellings_.size());
    if (fresh) spellings_.push_back(gene);
    if (gene < spellings_[entry->second]) spellings_[entry->second] = gene;
  }
}

void GeneNumbers::seal() {
  std::ranges::sort(spellings_, [](const std::string& a, const std::string& b) {
    return strcasecmp(a.c_str(), b.c_str()) < 0;
  });
  for (std::uint32_t number = 0; number < size(); ++number) numbers_[spellings_[number]] = number;
}

std::uint32_t GeneNumbers::find(const std::string& gene) const {
  const auto entry = numbers_.find(gene);
  return entry == numbers_.end() ? absent : entry->second;
}

std::vector<std::uint32_t> GeneNumbers::find_all(std::span<const std::string> genes) const {
  std::vector<std::uint32_t> numbers;
  for (const std::string& gene : genes) {
    if (const std::uint32_t number = find(gene); number != absent) numbers.push_back(number);
  }
  if (!std::ranges::is_sorted(numbers)) std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return numbers;
}

}  // namespace binet
