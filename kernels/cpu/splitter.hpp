// The search over a test's restarts. Its arithmetic comes from a Lloyd for the instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backend.hpp"
#include "cpu/partitions.hpp"

namespace binet::cpu {

/// The two steps of k-means, for several restarts side by side. Each has a lane, with two centres.
class Lloyd {
 public:
  static constexpr std::size_t max_lanes = 32;

  Lloyd() = default;
  Lloyd(const Lloyd&) = delete;
  Lloyd& operator=(const Lloyd&) = delete;
  virtual ~Lloyd() = default;

  [[nodiscard]] virtual std::size_t lanes() const = 0;
  virtual void load(const CohortView& cohort, std::span<const std::uint32_t> genes,
                    const Entries& entries) = 0;

  virtual void centre_on(std::size_t lane, StartingEntries start) = 0;
  /// For each lane in use, the bits of its second group. Neither group is empty.
  virtual void centre_on_medians(std::span<const std::uint32_t* const> groups) = 0;

  /// For each of the first `lanes`, sets the bits of the entries that are strictly nearer to its
  /// second centre, and of those strictly nearer to its first. A lane's words follow those of the
  /// last.
  virtual void assign(std::size_t lanes, std::uint32_t* nearer_second,
                      std::uint32_t* nearer_first) = 0;

  /// The summed distance of the entries to the centre of their group.
  virtual std::int64_t cost(std::size_t lane, const std::uint32_t* second_group) = 0;
};

/// Splits one test at a time, in scratch space of its own.
class Splitter {
 public:
  Splitter(std::unique_ptr<Lloyd> lloyd, const CohortView& cohort);

  Split split(const SplitTest& test, const SplitRule& rule);

 private:
  struct Restart {
    Partitions::State state;
    int assignments;
  };

  void start(const SplitTest& test, const SplitRule& rule, std::uint32_t first,
             std::uint32_t count);
  /// Follows what is known, and queues the partition whose step or cost is then needed.
  void advance(Restart& restart, std::uint32_t min_group);
  void expand(std::span<const std::uint32_t> partitions, std::uint32_t min_group);
  [[nodiscard]] bool is_candidate(std::uint32_t partition, std::uint32_t min_group) const;
  std::span<std::uint32_t> words_of(std::vector<std::uint32_t>& lanes, std::size_t lane) const;

  std::unique_ptr<Lloyd> lloyd_;
  CohortView cohort_;
  std::uint32_t words_;
  std::vector<std::uint32_t> first_copies_;
  std::vector<std::uint32_t> nearer_second_;
  std::vector<std::uint32_t> nearer_first_;
  Partitions partitions_;
  std::vector<Restart> restarts_;
  std::vector<std::uint32_t> queue_;
};

}  // namespace binet::cpu
