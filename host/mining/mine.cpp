#include "binet/mine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "backend.hpp"
#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "mining/budget.hpp"
#include "mining/coverage.hpp"
#include "mining/describe.hpp"
#include "mining/seeds.hpp"

namespace binet {
namespace {

/// Seeds grow side by side, and one that an earlier seed of its batch covers has grown in vain.
/// Batches lengthen while few do.
class BatchSize {
 public:
  explicit BatchSize(std::size_t least) : least_(least), size_(least) {}

  [[nodiscard]] std::size_t get() const { return size_; }

  void learn(std::size_t grown, std::size_t used) {
    constexpr std::size_t long_enough = 1024;
    const bool wasteful = (grown - used) * 16 > grown;
    const std::size_t next = wasteful ? size_ * 3 / 4 : (size_ * 5 / 4) + 1;
    size_ = std::clamp(next, least_, std::max(long_enough, 4 * least_));
  }

 private:
  std::size_t least_;
  std::size_t size_;
};

/// The BiNets so far, held to their limits.
class BiNetList {
 public:
  explicit BiNetList(std::size_t bytes) : room_(bytes) {}

  void add(Members members) {
    if (std::max(members.tumor.size(), members.stroma.size()) > max_binet_side) {
      throw InputError(fmt::format(
          "a BiNet grew past {} rows on one side: nearly all rows follow one factor. Check "
          "--scale, remove the factor with --covariates, or raise -C",
          grouped(max_binet_side)));
    }
    // Rows and genes, three heap blocks, and half a copy while the list grows.
    const std::size_t bytes =
        (8 * (members.tumor.size() + members.stroma.size())) + 48 + (3 * sizeof(BiNet) / 2);
    if (bytes > room_) {
      throw InputError(fmt::format("the first {} fill --memory. Raise it, or raise --beta",
                                   counted(binets_.size(), "BiNet")));
    }
    room_ -= bytes;
    BiNet& binet = binets_.emplace_back();
    binet.tumor = std::move(members.tumor);
    binet.stroma = std::move(members.stroma);
  }

  std::vector<BiNet> take() { return std::move(binets_); }

 private:
  std::size_t room_;
  std::vector<BiNet> binets_;
};

/// Growth does not depend on earlier BiNets; only whether a seed is skipped does. So seeds grow in
/// batches and are committed in order, which gives the result of growing them one by one.
void grow_seeds(std::span<const Edge> seeds, const GrowthRule& rule, SeedCoverage& coverage,
                PairKernels& kernels, BiNetList& binets, Progress& progress) {
  BatchSize batch_size(kernels.concurrent_seeds());
  std::vector<Edge> batch;
  std::vector<std::size_t> positions;
  for (std::size_t next = 0; coverage.open_count() > 0;) {
    batch.clear();
    positions.clear();
    for (; next < seeds.size() && batch.size() < batch_size.get(); ++next) {
      if (!coverage.is_open(next)) continue;
      batch.push_back(seeds[next]);
      positions.push_back(next);
    }
    std::vector<Members> grown = kernels.grow(batch, rule);
    const std::vector<std::vector<std::uint32_t>> inside = coverage.seeds_inside(grown);

    const std::size_t open_before = coverage.open_count();
    std::size_t used = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!coverage.is_open(positions[i])) continue;
      coverage.close(inside[i]);
      if (coverage.is_open(positions[i])) throw std::logic_error("a BiNet lacks its own seed");
      binets.add(std::move(grown[i]));
      ++used;
    }
    batch_size.learn(batch.size(), used);
    progress.advance(open_before - coverage.open_count());
  }
}

}  // namespace

void validate(const MineOptions& options) {
  constexpr double greatest_constant = 1e15;
  require_value(options.beta > 0 && options.beta <= 1, "--beta", options.beta, "in (0, 1]");
  const double min_weight = options.min_weight.value_or(1);
  require_value(min_weight > 0 && min_weight <= 1, "--min-weight", min_weight, "in (0, 1]");
  require_value(options.c > 0 && options.c <= greatest_constant, "-C", options.c, "in (0, 1e15]");
  require_value(options.tau >= 0 && options.tau <= greatest_constant, "--tau", options.tau,
                "in [0, 1e15]");
  require_count("--max-seeds", options.max_seeds, 1, 2'000'000'000);
}

MineResult mine(const PreparedPair& pair, const MineOptions& options, const Device& device,
                Progress& progress) {
  validate(options);
  const MiningBudget budget(pair, options.memory, options.max_seeds);
  progress.begin("upload", 0);
  const std::unique_ptr<PairKernels> kernels =
      device.backend->load_pair(pair.tumor.profiles, pair.stroma.profiles, budget.kernel_bytes);
  const Seeds seeds = find_seeds(pair, options, budget, *kernels, progress);

  progress.begin("grow", seeds.edges.size());
  SeedCoverage coverage(seeds.edges, pair.tumor.ids.size(), pair.stroma.ids.size());
  BiNetList binets(budget.binet_bytes(seeds.edges.size(), kernels->host_bytes()));
  grow_seeds(seeds.edges, {.c = options.c, .tau = options.tau}, coverage, *kernels, binets,
             progress);

  progress.begin("check", 0);
  MineResult result{.binets = binets.take(), .seeds = seeds.report, .hint = {}};
  describe_binets(pair, options, result.binets);
  if (std::ranges::none_of(result.binets, &BiNet::kept)) result.hint = seeds.hint;
  return result;
}

}  // namespace binet
