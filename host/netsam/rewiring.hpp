// The two groups' networks, under the true labels and under shuffled ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "backend.hpp"
#include "binet/netsam.hpp"

namespace binet {

/// All that is kept of one labelling, for each gene.
struct Rewiring {
  std::vector<double> amount;         ///< T_i: the sum of |S_ij(case) - S_ij(control)|, S = B + B'
  std::vector<std::uint32_t> degree;  ///< in the differential network

  friend bool operator==(const Rewiring&, const Rewiring&) = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(amount, degree);
  }
};

struct NetworkDifference {
  Rewiring rewiring;
  std::vector<DifferentialEdge> edges;
  std::size_t case_edges = 0;
  std::size_t control_edges = 0;
};

/// Both lists are in the order of their genes.
NetworkDifference subtract_networks(std::span<const GenePair> cases,
                                    std::span<const GenePair> controls, std::size_t genes);

/// Shuffle `number`: the columns of the cases, then those of the controls. Twins swap or stay, and
/// the other samples mix among themselves.
std::vector<std::uint32_t> shuffled_columns(const Groups& groups, std::uint64_t seed,
                                            std::size_t number);

/// Each function advances `progress` by one for each round of each network.
class GroupNetworks {
 public:
  /// Of the listed genes. Throws InputError if a network does not fit the options' memory.
  /// The options and the back end outlive the object.
  GroupNetworks(const Groups& groups, std::span<const std::uint32_t> genes,
                const NetsamOptions& options, Backend& backend);

  NetworkDifference observed(Progress& progress) const;

  /// How many keep the back end busy.
  [[nodiscard]] std::size_t concurrent_shuffles() const { return workers_ * ((batch_ + 1) / 2); }

  /// Shuffles `first` to `last`, exclusive. Each depends on the data, the options and its number.
  std::vector<Rewiring> shuffled(std::size_t first, std::size_t last, Progress& progress) const;

 private:
  using Columns = std::function<std::vector<std::uint32_t>(std::size_t labelling)>;
  using Take = std::function<void(std::size_t labelling, NetworkDifference difference)>;

  void compare(std::size_t labellings, const Columns& columns, const Take& take,
               Progress& progress) const;
  [[nodiscard]] Profiles profiles_of(std::span<const std::uint32_t> columns) const;

  /// Standardised within each true group, or a shift of the mean would leak into shuffled groups
  /// as correlation.
  Groups groups_;
  const NetsamOptions& options_;
  Backend& backend_;
  std::size_t workers_ = 1;
  std::size_t batch_ = 1;
};

}  // namespace binet
