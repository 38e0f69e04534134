#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"
#include "binet/progress.hpp"

namespace binet {

struct Library {
  std::string name;
  std::vector<GeneSet> terms;
};

struct EnrichOptions {
  std::size_t min_term = 5;  ///< terms with this many genes in the universe are tested
  std::size_t max_term = 2000;
  double max_q = 0.05;
  std::size_t memory = std::size_t{4} << 30;  ///< bytes that the result may take
};

struct EnrichedTerm {
  std::uint32_t term = 0;  ///< by position in its library
  std::uint32_t term_size = 0;
  std::uint32_t overlap = 0;
  std::uint32_t first_gene = 0;  ///< of its `overlap` entries in Enrichment::genes
  double log10_p = 0;
  double log10_q = 0;
};

/// One set against one library. Sizes count the genes in the universe.
struct Enrichment {
  std::size_t query_size = 0;
  std::size_t universe = 0;
  std::size_t tested = 0;
  std::vector<EnrichedTerm> terms;   ///< those with q <= max_q, by p and then by name
  std::vector<std::uint32_t> genes;  ///< indices into EnrichResult::genes
};

struct EnrichResult {
  std::vector<std::string> genes;  ///< of the sets, in their spelling
  /// By collection, then by set, then by library.
  std::vector<std::vector<std::vector<Enrichment>>> tests;
};

/// Throws InputError if the options make no sense for any data.
void validate(const EnrichOptions& options);

/// Tests each set against each term by the hypergeometric upper tail. The universe is the
/// collection's, cut to the library's genes; with none, it is the library's genes.
EnrichResult enrich(std::span<const SetCollection> collections, std::span<const Library> libraries,
                    const EnrichOptions& options, Progress& progress);

}  // namespace binet
