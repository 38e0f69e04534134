#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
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
  struct Hash {
    std::size_t operator()(const std::string& gene) const;
  };
  struct Equal {
    bool operator()(const std::string& a, const std::string& b) const;
  };

  std::unordered_map<std::string, std::uint32_t, Hash, Equal> numbers_;
  std::vector<std::string> spellings_;
};

}  // namespace binet
