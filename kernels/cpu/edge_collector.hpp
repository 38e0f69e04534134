#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "common/edge_floor.hpp"
#include "common/neighbours.hpp"

namespace binet::cpu {

/// Gathers the edges that threads find, and raises the floor to keep them within its capacity.
class EdgeCollector {
 public:
  EdgeCollector(EdgeFloor& floor, std::size_t pairs);

  /// These three may lag behind the floor, which costs only time.
  [[nodiscard]] Weight least_listed() const { return least_listed_; }
  [[nodiscard]] Weight strongest() const { return strongest_; }
  [[nodiscard]] bool hopeless() const { return hopeless_; }

  void observe(Weight weight);
  /// Moves the edges out of `found`.
  void add(std::vector<ListedEdge>& found);
  /// The edges above the final floor, in no order.
  std::vector<ListedEdge> take();

 private:
  void drop_under_floor(std::vector<ListedEdge>& edges) const;
  void publish();

  std::mutex mutex_;
  EdgeFloor& floor_;
  std::vector<ListedEdge> edges_;
  std::int32_t swept_level_ = 0;
  std::atomic<Weight> least_listed_;
  std::atomic<Weight> strongest_;
  std::atomic<bool> hopeless_;
};

}  // namespace binet::cpu
