#include "prepare/genes.hpp"

#include <algorithm>

#include "core/wording.hpp"

namespace binet {

std::vector<std::string> distinct_genes(std::span<const std::string> genes) {
  std::vector<std::string> distinct(genes.size());
  std::ranges::transform(genes, distinct.begin(), lowercase);
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  return distinct;
}

std::vector<std::uint32_t> measured_rows(const Cohort& cohort,
                                         std::span<const std::string> distinct) {
  std::vector<std::uint32_t> rows;
  for (const std::string& gene : distinct) {
    const auto found = std::ranges::lower_bound(cohort.genes, gene);
    if (found != cohort.genes.end() && *found == gene) rows.push_back(found - cohort.genes.begin());
  }
  return rows;
}

}  // namespace binet
