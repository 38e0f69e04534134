#include "cpu/edge_collector.hpp"

#include <algorithm>
#include <utility>

#include "common/large_vector.hpp"

namespace binet::cpu {

EdgeCollector::EdgeCollector(EdgeFloor& floor, std::size_t pairs) : floor_(floor) {
  // Only the pages that get used cost memory, and growing would hold two copies.
  reserve_large(edges_, std::min(floor.capacity(), pairs));
  publish();
}

void EdgeCollector::observe(Weight weight) {
  const std::scoped_lock lock(mutex_);
  floor_.observe(weight);
  publish();
}

void EdgeCollector::add(std::vector<ListedEdge>& found) {
  const std::scoped_lock lock(mutex_);
  drop_under_floor(found);
  while (edges_.size() + found.size() > floor_.capacity()) {
    if (swept_level_ == floor_.level()) floor_.raise();
    swept_level_ = floor_.level();
    drop_under_floor(edges_);
    drop_under_floor(found);
    publish();
  }
  edges_.insert(edges_.end(), found.begin(), found.end());
  found.clear();
}

std::vector<ListedEdge> EdgeCollector::take() {
  drop_under_floor(edges_);
  return std::move(edges_);
}

void EdgeCollector::drop_under_floor(std::vector<ListedEdge>& edges) const {
  std::erase_if(edges, [floor = floor_.level()](ListedEdge edge) { return edge.level() <= floor; });
}

void EdgeCollector::publish() {
  least_listed_ = floor_.least_listed();
  strongest_ = floor_.strongest();
  hopeless_ = floor_.hopeless();
}

}  // namespace binet::cpu
