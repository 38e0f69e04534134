#include "survival/sets.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "prepare/genes.hpp"

namespace binet {
namespace {

void check_overlap(std::span<const NamedSet> sets, const MatchedSets& matched, const Cohort& cohort,
                   Progress& progress) {
  constexpr std::size_t telling = 20;  // fewer genes than this may just be absent
  std::size_t listed = 0;
  std::size_t found = 0;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    listed += sets[i].genes.size();
    found += matched.sets[i].rows.size();
  }
  if (found * 100 >= listed) return;
  const NamedSet& largest =
      *std::ranges::max_element(sets, {}, [](const NamedSet& set) { return set.genes.size(); });
  const std::string message = fmt::format(
      "{} measures {} of the {} in the sets. Letter case aside, it has {}, and they have {}. If "
      "its rows are probes, add --annotation",
      cohort.name, grouped(found), counted(listed, "gene"), examples(cohort.genes, 3),
      examples(largest.genes, 3));
  const bool any_testable =
      std::ranges::any_of(matched.sets, [](const MatchedSet& set) { return set.obstacle.empty(); });
  if (listed >= telling && !any_testable) throw InputError(message);
  progress.note(message);
}

}  // namespace

std::vector<NamedSet> canonical_sets(std::span<const SetCollection> collections) {
  std::vector<NamedSet> sets;
  for (std::size_t index = 0; index < collections.size(); ++index) {
    const std::vector<GeneSet>& given = collections[index].sets;
    const std::size_t first = sets.size();
    sets.resize(first + given.size());
    for_each_part(given.size(), 32, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        sets[first + i] = {.name = given[i].name,
                           .genes = distinct_genes(given[i].genes),
                           .collection = index,
                           .position = i};
      }
    });
  }
  std::ranges::stable_sort(sets, [&](const NamedSet& a, const NamedSet& b) {
    if (const int order = strverscmp(a.name.c_str(), b.name.c_str()); order != 0) return order < 0;
    return std::tie(a.genes, collections[a.collection].universe) <
           std::tie(b.genes, collections[b.collection].universe);
  });

  std::set<std::string> taken;
  for (const NamedSet& set : sets) taken.insert(set.name);
  for (std::size_t i = 1, original = 0, copy = 1; i < sets.size(); ++i) {
    if (sets[i].name != sets[original].name) {
      original = i;
      copy = 1;
      continue;
    }
    while (!taken.insert(sets[i].name).second)
      sets[i].name = fmt::format("{}#{}", sets[original].name, ++copy);
  }
  return sets;
}

std::uint64_t digest_of(std::span<const std::string> genes) {
  std::uint64_t digest = 1;
  for (const std::string& gene : genes) digest = XXH64(gene.data(), gene.size(), digest);
  return digest;
}

MatchedSets match_sets(std::span<const SetCollection> collections, std::span<const NamedSet> sets,
                       const Cohort& cohort, Progress& progress) {
  MatchedSets matched{.sets = std::vector<MatchedSet>(sets.size()), .universes = {}};
  std::vector<std::size_t> universe_of;
  for (const SetCollection& collection : collections) {
    std::vector<std::uint32_t> rows = measured_rows(cohort, distinct_genes(collection.universe));
    if (collection.universe.empty()) {
      rows.resize(cohort.genes.size());
      std::iota(rows.begin(), rows.end(), 0);
    }
    universe_of.push_back(std::ranges::find(matched.universes, rows) - matched.universes.begin());
    if (universe_of.back() == matched.universes.size())
      matched.universes.push_back(std::move(rows));
  }
  for_each_part(sets.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      MatchedSet& set = matched.sets[i];
      set.rows = measured_rows(cohort, sets[i].genes);
      set.universe = universe_of[sets[i].collection];
      set.obstacle = set.rows.size() > max_set_genes
                         ? fmt::format("over the limit of {} measured genes", max_set_genes)
                         : coverage_obstacle(set.rows.size(), sets[i].genes.size(), cohort);
    }
  });
  check_overlap(sets, matched, cohort, progress);
  return matched;
}

std::string coverage_obstacle(std::size_t found, std::size_t genes, const Cohort& cohort) {
  if (genes == 0) return "the set has no genes";
  if (found == 0) return "none of its genes is measured or usable: see dropped.tsv";
  if (static_cast<double>(found) / static_cast<double>(genes) >= cohort.min_coverage) return "";
  return fmt::format("only {} of {} genes are measured: under --min-coverage", found, genes);
}

std::uint64_t key_of(const Cohort& cohort, std::span<const std::uint32_t> rows) {
  std::uint64_t key = 0;
  for (const std::uint32_t row : rows)
    key = XXH64(cohort.genes[row].data(), cohort.genes[row].size(), key);
  return key;
}

}  // namespace binet
