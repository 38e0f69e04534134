#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"
#include "binet/progress.hpp"

namespace binet {

/// Direction, repeats, letter case and a gene's edge to itself do not matter.
struct Interaction {
  std::string a;
  std::string b;
};

struct ConnectOptions {
  std::size_t top = 10;  ///< connectors for each set
};

/// A gene outside a set that interacts with at least two of its genes. Genes are indices into
/// ConnectResult::genes, in rising order.
struct Connector {
  std::uint32_t gene = 0;
  std::size_t degree = 0;
  std::vector<std::uint32_t> neighbours;  ///< in the set
  double log10_p = 0;
  double log10_q = 0;  ///< over all outside genes of the network
};

struct ConnectedSet {
  std::string name;
  std::vector<std::uint32_t> genes;
  std::size_t in_network = 0;
  std::vector<std::uint32_t> inner_edges;  ///< pairs of its genes that interact, end to end
  std::vector<Connector> connectors;       ///< by p, then by name
};

struct ConnectResult {
  std::vector<std::string> genes;  ///< of the network and of the sets
  std::size_t network_genes = 0;
  std::size_t network_edges = 0;
  std::vector<ConnectedSet> sets;
};

/// Throws InputError if the options make no sense for any data.
void validate(const ConnectOptions& options);

/// Ranks the genes outside each set by the hypergeometric tail of their neighbours in it, so that
/// a gene that touches everything does not win by its degree.
ConnectResult connect(std::span<const GeneSet> sets, std::span<const Interaction> interactions,
                      const ConnectOptions& options, Progress& progress);

}  // namespace binet
