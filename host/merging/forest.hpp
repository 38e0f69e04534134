// The networks that are left while merging, and the densities of their unions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binet/mine.hpp"

namespace binet {

/// A network keeps the number of its lowest member.
class Forest {
 public:
  struct Side {
    std::vector<std::uint32_t> rows;  ///< rising
    std::vector<double> sums;         ///< of their profiles: whole numbers, and so exact
  };
  struct Network {
    std::array<Side, 2> sides;  ///< tumor, stroma
  };
  struct Bound {
    float density;
    std::uint32_t other;
  };
  /// Sums over the rows that two networks share.
  struct alignas(16) Overlap {
    std::array<float, 2> rows;     ///< on each side
    std::array<float, 2> weights;  ///< of those rows to the first network, and to the second
  };
  struct Scratch {
    std::vector<Overlap> overlaps;
    std::vector<float> weights;
    std::vector<Bound> bounds;
  };

  Forest(const PreparedPair& pair, std::span<const BiNet> binets);

  static std::size_t bytes_for(const PreparedPair& pair, std::span<const BiNet> binets);

  [[nodiscard]] std::size_t size() const { return alive_.size(); }
  [[nodiscard]] const Network& operator[](std::uint32_t id) const { return networks_[id]; }

  /// It depends only on the union's rows, so that equal unions tie.
  [[nodiscard]] double union_density(std::uint32_t a, std::uint32_t b) const;

  /// For the first `count` networks but `a` itself, a density that their union with `a` is strictly
  /// under. Until two are united, they come by number. The result lives in `scratch`.
  std::span<Bound> bound_unions(std::uint32_t a, std::size_t count, Scratch& scratch) const;

  /// Makes `a` the union, and removes `b`. Returns whether `a` gained a row.
  bool unite(std::uint32_t a, std::uint32_t b);

 private:
  /// A network that has a row, and the row's summed weight to that network's other side.
  struct Holder {
    std::uint32_t network;
    float weight;
  };
  struct Outline {
    float tumor_rows;
    float stroma_rows;
    float weight;
  };
  static constexpr std::size_t panel_width = 32;

  [[nodiscard]] std::size_t cell(std::size_t position, std::size_t value) const {
    return ((((position / panel_width) * 2 * samples_) + value) * panel_width) +
           (position % panel_width);
  }
  void index(std::uint32_t id);
  void remove(std::uint32_t id);
  void sum_overlaps(std::uint32_t a, std::size_t end, std::span<Overlap> overlaps) const;
  void cross_weights(std::uint32_t a, std::span<float> weights) const;

  std::array<const Profiles*, 2> profiles_;
  std::size_t samples_;
  std::vector<Network> networks_;
  std::array<std::vector<std::vector<Holder>>, 2> holders_;  ///< per row, by network
  /// Those that are left stand in the first positions of the arrays below.
  std::vector<std::uint32_t> positions_;
  std::vector<std::uint32_t> alive_;
  std::vector<Outline> outlines_;
  std::vector<float> panels_;  ///< tumor and then stroma sums, for several networks side by side
  bool untouched_ = true;
};

}  // namespace binet
