#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <vector>

namespace binet {

/// Numbers genes in the order of their lower-case names, which are what matches.
class GeneNumbers {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  void add(std::span<const std::string> genes);
  /// Call it once, after the last add().
  void seal();

  [[nodiscard]] std::size_t size() const { return spellings_.size(); }
  [[nodiscard]] std::uint32_t find(const std::string& gene) const;
  /// Those that are known, each once and in rising order.
  [[nodiscard]] std::vector<std::uint32_t> find_all(std::span<const std::string> genes) const;
  /// For each gene, the least of the ways in which it was written.
  [[nodiscard]] const std::vector<std::string>& spellings() const { return spellings_; }

 private:
  /// Open addressing: a library asks for a million genes, most of which are absent.
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = absent;
  };

  [[nodiscard]] std::size_t slot_of(const std::string& gene, std::uint32_t hash) const;
  void rebuild();

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::vector<std::string> spellings_;
};

}  // namespace binet
