// A block splits one test at a time, by the rules of common/split.hpp. It lays the test's levels
// out once, and then each warp runs restarts on its own, a lane to an entry.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/split.hpp"
#include "cuda/runtime.cuh"
#include "cuda/split.hpp"

namespace binet::cuda {

inline constexpr unsigned split_warps = 10;  // the default 100 restarts share out evenly
inline constexpr unsigned split_threads = split_warps * warp_size;
inline constexpr unsigned split_blocks_per_multiprocessor = 3;

/// Where a block's arrays start in its scratch space, which is counted in 32-bit words.
struct SplitLayout {
  std::size_t padded;  ///< entries, in whole warps
  std::size_t genes;

  /// gene, entry: 16 bits each
  [[nodiscard]] BINET_HOST_DEVICE static std::size_t levels() { return 0; }
  /// gene, rank: the entries by rising level
  [[nodiscard]] BINET_HOST_DEVICE std::size_t order() const { return genes * padded / 2; }
  /// gene: the first centre in the low half, and the second in the high half
  [[nodiscard]] BINET_HOST_DEVICE std::size_t centres(unsigned owner) const {
    return order() + (genes * padded) + (owner * (genes + (padded / 2)));
  }
  /// entry: a byte, 1 in the second group
  [[nodiscard]] BINET_HOST_DEVICE std::size_t sides(unsigned owner) const {
    return centres(owner) + genes;
  }
  [[nodiscard]] BINET_HOST_DEVICE std::size_t best_sides(unsigned owner) const {
    return sides(owner) + (padded / 4);
  }
  /// A multiple of 32, so that every block's rows start on a cache line.
  [[nodiscard]] BINET_HOST_DEVICE std::size_t words() const {
    return (centres(split_warps) + 31) / 32 * 32;
  }
};

struct SplitTask {
  CohortView cohort;
  SplitRule rule;
  const PackedTest* tests;
  std::size_t test_count;
  const std::uint32_t* numbers;
  PackedSplit* splits;
  std::uint32_t* groups;  ///< test, word
  std::uint32_t* scratch;
  std::size_t scratch_words;  ///< of each block
  Counter* tests_taken;
};

struct Candidate {
  std::int64_t cost;
  std::uint32_t restart;
};

struct SplitShared {
  Candidate best[split_warps];  // NOLINT(*-c-arrays): std::array has no device code
  Counter ticket;
};

__device__ inline unsigned lanes_before() { return (1U << lane()) - 1; }

/// What the entry of some rank adds to its group's median. Its level is loaded only if it counts.
__device__ inline std::uint32_t share_of_median(std::uint32_t rank, std::uint32_t size,
                                                const std::int16_t* level) {
  // 2 rank is size - 1 at the middle of an odd group, and size - 2 or size in an even one.
  if ((2 * rank) + 2 - size > 2) return 0;
  return size % 2 != 0 ? *level : *level / 2;
}

/// One warp's view of the block's test. All 32 lanes make each call.
class WarpSplitter {
 public:
  __device__ WarpSplitter(const SplitTask& task, const PackedTest& test)
      : task_(task), test_(test), scratch_(task.scratch + (blockIdx.x * task.scratch_words)) {}

  /// Lays out this warp's share of the genes. A barrier must follow.
  __device__ void load() const {
    const std::uint32_t* genes = task_.numbers + test_.genes;
    double widest = 0;
    for (std::uint32_t gene = lane(); gene < test_.gene_count; gene += warp_size) {
      const double range = task_.cohort.range_of(genes[gene]);
      widest = range > widest ? range : widest;
    }
    const LevelScale scale(warp_max(widest));

    for (std::uint32_t gene = warp(); gene < test_.gene_count; gene += split_warps) {
      const double* heights = task_.cohort.heights_of(genes[gene]);
      const std::uint32_t* patients = task_.cohort.order_of(genes[gene]);
      std::uint32_t written = 0;
      for (std::uint32_t i = lane(); i < padded(); i += warp_size) {
        const bool real = i < count();
        levels(gene)[i] = real ? scale.level(heights[entries().patient_of(i)]) : 0;
        // Copies of a patient are always in one group, so the first stands for them all.
        const std::uint32_t copies = real ? entries().copies_of(patients[i]) : 0;
        const std::uint32_t end = written + warp_running_sum(copies);
        for (std::uint32_t at = end - copies; at < end; ++at)
          order(gene)[at] = entries().first_of(patients[i]);
        written = __reduce_max_sync(all_lanes, end);
        if (!real) order(gene)[i] = 0;
      }
    }
  }

  /// Runs this warp's share of the restarts, and keeps the groups of its best.
  [[nodiscard]] __device__ Candidate search() const {
    Candidate best{.cost = no_split, .restart = 0};
    for (std::uint32_t restart = warp(); restart < task_.rule.restarts; restart += split_warps) {
      const std::int64_t cost = run(restart);
      if (cost >= best.cost) continue;
      best = {.cost = cost, .restart = restart};
      for (std::uint32_t i = lane(); i < count(); i += warp_size) best_sides()[i] = sides()[i];
    }
    __syncwarp();
    return best;
  }

  /// Writes this warp's best split, with the first entry in the group whose bits are clear.
  __device__ void report(std::int64_t cost, std::size_t index) const {
    std::uint32_t* group = task_.groups + (index * word_count(count()));
    for (std::uint32_t patient = lane(); patient < padded(); patient += warp_size) {
      const bool set = cost != no_split && patient < count() && entries().copies_of(patient) > 0 &&
                       best_sides()[entries().first_of(patient)] != best_sides()[0];
      const std::uint32_t word = __ballot_sync(all_lanes, set ? 1 : 0);
      if (lane() == 0) group[patient / warp_size] = word;
    }
    if (lane() != 0) return;
    task_.splits[index] = {
        .cost = cost, .log_rank = log_rank(task_.cohort.exits, count(), group, entries().first)};
  }

 private:
  struct Assignment {
    std::uint32_t second_size;
    bool moved;
    std::int64_t former_cost;  ///< this lane's share, for the groups as they were before
  };

  [[nodiscard]] __device__ std::uint32_t count() const { return task_.cohort.patients; }
  [[nodiscard]] __device__ std::uint32_t padded() const { return word_count(count()) * warp_size; }
  [[nodiscard]] __device__ SplitLayout layout() const {
    return {.padded = padded(), .genes = test_.gene_count};
  }
  [[nodiscard]] __device__ Entries entries() const {
    if (test_.resample == PackedTest::whole_cohort) return {.first = nullptr, .patient = nullptr};
    return {.first = task_.numbers + test_.resample,
            .patient = task_.numbers + test_.resample + count() + 1};
  }
  [[nodiscard]] __device__ std::int16_t* levels(std::size_t gene) const {
    return reinterpret_cast<std::int16_t*>(scratch_ + SplitLayout::levels()) + (gene * padded());
  }
  [[nodiscard]] __device__ std::uint32_t* order(std::size_t gene) const {
    return scratch_ + layout().order() + (gene * padded());
  }
  [[nodiscard]] __device__ std::uint32_t* centres() const {
    return scratch_ + layout().centres(warp());
  }
  [[nodiscard]] __device__ std::uint8_t* sides() const {
    return reinterpret_cast<std::uint8_t*>(scratch_ + layout().sides(warp()));
  }
  [[nodiscard]] __device__ std::uint8_t* best_sides() const {
    return reinterpret_cast<std::uint8_t*>(scratch_ + layout().best_sides(warp()));
  }

  /// Leaves the restart's last groups in sides(), and returns their cost if they are a candidate.
  [[nodiscard]] __device__ std::int64_t run(std::uint32_t restart) const {
    const StartingEntries start = starting_entries(RandomStream(task_.rule.seed, test_.key),
                                                   test_.replicate, restart, entries(), count());
    for (std::uint32_t gene = lane(); gene < test_.gene_count; gene += warp_size) {
      centres()[gene] = levels(gene)[start.first] | levels(gene)[start.second] << 16;
    }
    for (std::uint32_t i = lane(); i < padded(); i += warp_size) sides()[i] = 0;
    __syncwarp();

    // The pass after the last assignment moves nobody, and only finds the cost.
    for (int pass = 0;; ++pass) {
      const Assignment assignment = assign(pass < max_assignments);
      if (assignment.second_size == 0 || assignment.second_size == count()) return no_split;
      if (!assignment.moved) return is_candidate() ? warp_sum(assignment.former_cost) : no_split;
      centre_on_medians(assignment.second_size);
    }
  }

  /// A lane takes two entries at a time, so that each centre is loaded once for both.
  [[nodiscard]] __device__ Assignment assign(bool may_move) const {
    const std::uint32_t* centre = centres();
    std::uint8_t* side = sides();
    std::uint32_t second_size = 0;
    bool moved = false;
    std::int64_t cost = 0;
    const auto place = [&](std::uint32_t entry, std::uint32_t to_first, std::uint32_t to_second) {
      if (entry >= count()) return;
      const std::uint8_t was = side[entry];
      const std::uint8_t now = may_move ? static_cast<std::uint8_t>(to_second < to_first) : was;
      cost += was != 0 ? to_second : to_first;
      moved = moved || now != was;
      second_size += now;
      side[entry] = now;
    };
    for (std::uint32_t entry = 2 * lane(); entry < count(); entry += 2 * warp_size) {
      const std::int16_t* level = levels(0) + entry;
      std::uint32_t distances[4] = {};  // NOLINT(*-c-arrays)
#pragma unroll 4
      for (std::uint32_t gene = 0; gene < test_.gene_count; ++gene, level += padded()) {
        const auto first = static_cast<int>(centre[gene] & 0xFFFFU);
        const auto second = static_cast<int>(centre[gene] >> 16);
        distances[0] = __sad(level[0], first, distances[0]);
        distances[1] = __sad(level[0], second, distances[1]);
        distances[2] = __sad(level[1], first, distances[2]);
        distances[3] = __sad(level[1], second, distances[3]);
      }
      place(entry, distances[0], distances[1]);
      place(entry + 1, distances[2], distances[3]);
    }
    __syncwarp();
    return {.second_size = __reduce_add_sync(all_lanes, second_size),
            .moved = __ballot_sync(all_lanes, moved ? 1 : 0) != 0,
            .former_cost = cost};
  }

  /// Walks each gene's entries in rising order. A ballot gives each its rank within its group.
  __device__ void centre_on_medians(std::uint32_t second_size) const {
    const std::uint8_t* side = sides();
    const std::uint32_t first_size = count() - second_size;
    for (std::uint32_t gene = 0; gene < test_.gene_count; ++gene) {
      const std::uint32_t* entry_at = order(gene);
      std::uint32_t middles = 0;
      // Padding comes after every real entry, and so after the middles of both groups.
      for (std::uint32_t base = 0, seconds = 0;
           base - seconds <= first_size / 2 || seconds <= second_size / 2; base += warp_size) {
        const std::uint32_t entry = entry_at[base + lane()];
        const bool in_second = side[entry] != 0;
        const unsigned votes = __ballot_sync(all_lanes, in_second ? 1 : 0);
        const std::uint32_t before = seconds + __popc(votes & lanes_before());
        const std::uint32_t rank = in_second ? before : base + lane() - before;
        const std::uint32_t size = in_second ? second_size : first_size;
        middles += share_of_median(rank, size, levels(gene) + entry) << (in_second ? 16 : 0);
        seconds += __popc(votes);
      }
      middles = __reduce_add_sync(all_lanes, middles);
      if (lane() == 0) centres()[gene] = middles;
    }
    __syncwarp();
  }

  [[nodiscard]] __device__ bool is_candidate() const {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    for (std::uint32_t entry = lane(); entry < count(); entry += warp_size) {
      if (!entries().is_first_copy(entry)) continue;
      first += 1 - sides()[entry];
      second += sides()[entry];
    }
    first = __reduce_add_sync(all_lanes, first);
    second = __reduce_add_sync(all_lanes, second);
    return first >= task_.rule.min_group && second >= task_.rule.min_group;
  }

  const SplitTask& task_;
  PackedTest test_;
  std::uint32_t* scratch_;
};

/// Blocks take tests until none is left. They share nothing but the counter.
__global__ void __launch_bounds__(split_threads, split_blocks_per_multiprocessor)
    split_tests(const __grid_constant__ SplitTask task) {
  auto& shared = shared_memory<SplitShared>();
  // claim() has barriers, which keep a test's scratch until every warp has done with it.
  for (Counter index = 0; (index = claim(task.tests_taken, 1, shared.ticket)) < task.test_count;) {
    const WarpSplitter splitter(task, task.tests[index]);
    splitter.load();
    __syncthreads();
    const Candidate own = splitter.search();
    if (lane() == 0) shared.best[warp()] = own;
    __syncthreads();
    unsigned winner = 0;
    for (unsigned other = 1; other < split_warps; ++other) {
      const Candidate a = shared.best[other];
      const Candidate b = shared.best[winner];
      if (a.cost < b.cost || (a.cost == b.cost && a.restart < b.restart)) winner = other;
    }
    if (warp() == winner) splitter.report(own.cost, index);
  }
}

}  // namespace binet::cuda
