// What `enrich` writes into its result folder, apart from run.json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "binet/enrich.hpp"

namespace binet {

enum class Side : std::uint8_t { tumor, stroma, both };

/// A set, or one side of it, against each library.
struct EnrichedSet {
  std::string name;
  Side side = Side::both;
  std::span<const Enrichment> tests;
};

/// Sets, and the genes that their tests refer to.
struct EnrichedSets {
  std::vector<EnrichedSet> sets;
  std::span<const std::string> genes;
};

/// `pathways` are terms that a report can highlight, significant or not. Only results.h5 has them.
void write_enrichment_results(const std::filesystem::path& folder, const EnrichedSets& enriched,
                              const EnrichedSets& pathways, std::span<const Library> libraries);

}  // namespace binet
