#include "cpu/cpu_cohort.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <numeric>

namespace binet::cpu {
namespace {

class CpuCohort final : public CohortKernels {
 public:
  CpuCohort(const SimdKernels& simd, const CohortView& cohort, std::size_t bytes)
      : simd_(simd), cohort_(cohort), bytes_(bytes) {}

  [[nodiscard]] std::size_t concurrent_tests() const override {
    return 512 * tbb::this_task_arena::max_concurrency();
  }

  std::vector<Split> split(std::span<const SplitTest> tests, const SplitRule& rule,
                           Progress& progress) override {
    std::vector<Split> splits(tests.size());
    if (tests.empty()) return splits;
    // Largest first, so that the threads end together.
    std::vector<std::size_t> order(tests.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t i) { return tests[i].genes.size(); });

    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, std::min(tests.size(), workers(tests[order[0]].genes.size())),
                      [&](std::size_t /*worker*/) {
                        Splitter splitter(simd_.make_lloyd(cohort_.patients), cohort_);
                        for (std::size_t i = next++; i < tests.size(); i = next++) {
                          splits[order[i]] = splitter.split(tests[order[i]], rule);
                          progress.advance(tests[order[i]].genes.size());
                        }
                      });
    return splits;
  }

 private:
  /// One for each thread, as far as their scratch space fits.
  [[nodiscard]] std::size_t workers(std::size_t genes) const {
    // Per patient: each gene's level, place and sorted level; and the bits of the partitions seen.
    const std::size_t scratch =
        (std::size_t{cohort_.patients} * ((8 * genes) + 1600)) + (400 * genes);
    return std::clamp<std::size_t>(bytes_ / scratch, 1, tbb::this_task_arena::max_concurrency());
  }

  const SimdKernels& simd_;
  CohortView cohort_;
  std::size_t bytes_;
};

}  // namespace

std::unique_ptr<CohortKernels> load_cohort(const SimdKernels& simd, const CohortView& cohort,
                                           std::size_t host_bytes) {
  return std::make_unique<CpuCohort>(simd, cohort, host_bytes);
}

}  // namespace binet::cpu
