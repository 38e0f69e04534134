// The batched operations that a device supplies. Algorithms stand once, above this interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/progress.hpp"
#include "common/edge_floor.hpp"
#include "common/growth.hpp"
#include "common/weights.hpp"

namespace binet {

/// The rows of a BiNet, in joining order.
struct Members {
  std::vector<std::uint32_t> tumor;
  std::vector<std::uint32_t> stroma;

  friend bool operator==(const Members&, const Members&) = default;
};

/// Operations on the tumor x stroma weights of one pair. Each returns when its work is done.
/// One thread at a time may call an object.
class PairKernels {
 public:
  PairKernels() = default;
  PairKernels(const PairKernels&) = delete;
  PairKernels& operator=(const PairKernels&) = delete;
  virtual ~PairKernels() = default;

  /// Fills `out` with whole rows of the correlation matrix, from tumor row `first_row` on.
  virtual void correlate(std::size_t first_row, std::span<float> out) = 0;

  /// Passes over all weights, shows `floor` the greatest, and lists the edges above it.
  /// It advances `progress` by one per tumor row, and may stop once the floor is hopeless.
  /// The operations below need it to have run.
  virtual void list_edges(EdgeFloor& floor, Progress& progress) = 0;

  /// The listed edges of weight `least` or more, in seed order; nothing if there are over `limit`.
  virtual std::optional<std::vector<Edge>> edges_from(Weight least, std::size_t limit) = 0;

  /// How many seeds keep the device busy.
  virtual std::size_t concurrent_seeds() = 0;

  /// Grows each seed to its end, independently of the others.
  virtual std::vector<Members> grow(std::span<const Edge> seeds, const GrowthRule& rule) = 0;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;

  /// The profiles have equal sample counts and at least one row. They and the back end outlive the
  /// result, which keeps its working copies and scratch space near `host_bytes` of host memory.
  virtual std::unique_ptr<PairKernels> load_pair(const Profiles& tumor, const Profiles& stroma,
                                                 std::size_t host_bytes) = 0;
};

}  // namespace binet
