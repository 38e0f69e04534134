#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"
#include "binet/progress.hpp"

namespace binet {

struct NamedSet {
  std::string name;
  std::vector<std::string> genes;  ///< as distinct_genes() gives them
  std::size_t collection;
  std::size_t position;  ///< in its collection
};

/// The sets of all collections by name, with numbers in their order, and with distinct names.
std::vector<NamedSet> canonical_sets(std::span<const SetCollection> collections);

/// A checksum of genes as distinct_genes() gives them.
std::uint64_t digest_of(std::span<const std::string> genes);

/// A set as one cohort measures it.
struct MatchedSet {
  std::vector<std::uint32_t> rows;
  std::size_t universe = 0;  ///< an index into MatchedSets::universes
  std::string obstacle;      ///< why it cannot be tested, if it cannot
};

struct MatchedSets {
  std::vector<MatchedSet> sets;
  std::vector<std::vector<std::uint32_t>> universes;  ///< rows; distinct lists
};

/// Throws InputError if the cohort measures almost none of the genes.
MatchedSets match_sets(std::span<const SetCollection> collections, std::span<const NamedSet> sets,
                       const Cohort& cohort, Progress& progress);

/// Why so few of a set's genes are not enough for the cohort; empty if they are.
std::string coverage_obstacle(std::size_t found, std::size_t genes, const Cohort& cohort);

/// The key of a test's random draws, from the names of its genes.
std::uint64_t key_of(const Cohort& cohort, std::span<const std::uint32_t> rows);

}  // namespace binet
