#include "cpu/cpu_boost.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>

#include "common/large_vector.hpp"
#include "cpu/aligned_array.hpp"
#include "cpu/simd.hpp"

namespace binet::cpu {
namespace {

/// An odd number of cache lines, so that the rows of a column do not share a few cache sets.
std::size_t stride_for(std::size_t genes) { return padded_genes(genes) + 16; }

class CpuBoost final : public BoostKernels {
 public:
  CpuBoost(const SimdKernels& simd, std::size_t genes)
      : simd_(simd),
        genes_(genes),
        length_(padded_genes(genes)),
        stride_(stride_for(genes)),
        matrices_(2 * genes * stride_),
        bounds_(aligned_array<float>(3 * length_)) {
    constexpr float never_picked = 1e30F;
    std::fill_n(bounds_.get(), 3 * length_, never_picked);
  }

  void start(std::span<const Profiles> networks) override {
    simd_.gram(networks[0], matrices_.data(), stride_);
    for (std::size_t row = 0; row < genes_; ++row)
      std::fill_n(matrices_.data() + (row * stride_) + genes_, length_ - genes_, 0.0F);
    rounds_ = 0;
  }

  Gram gram() override { return {.values = matrices_.data(), .genes = genes_, .stride = stride_}; }

  void round(const Round& round, std::span<Pick> picks) override {
    const BoostRound work{.genes = genes_,
                          .length = length_,
                          .stride = stride_,
                          .gram = matrices_.data(),
                          .state = matrices_.data() + (genes_ * stride_),
                          .first = rounds_ == 0,
                          .backward = rounds_ % 2 == 1,
                          .bounds = bound_costs(round.priors[0], round.standings),
                          .prior = round.priors.data(),
                          .standings = round.standings.data(),
                          .moves = round.moves.data(),
                          .picks = picks.data()};
    ++rounds_;
    if (!round.all_threads) return simd_.pick_sources(work, 0, genes_);
    constexpr std::size_t values_per_task = std::size_t{32} << 10;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, genes_, 1 + (values_per_task / length_)),
                      [&](const tbb::blocked_range<std::size_t>& part) {
                        simd_.pick_sources(work, part.begin(), part.end());
                      });
  }

 private:
  CostBounds bound_costs(const PriorTable& prior, std::span<const Standing> standings) {
    // No |b| passes 1 by much, which limits how far a gene can move.
    const auto reach = static_cast<std::uint32_t>(std::min(prior.bins_per_b * 1.01F, 10.0F));
    std::array<float, degree_bins + 1> staying{};
    std::array<float, degree_bins + 1> leaving{};
    for (std::uint32_t from = 0; from <= degree_bins; ++from) {
      const double* fits = &prior.fit[from][0];
      const std::uint32_t next = nearest_bin(from) + 1;
      staying[from] = static_cast<float>(under_one / fits[next - 1]);
      leaving[from] = static_cast<float>(
          under_one /
          *std::max_element(fits + next, fits + std::min(next + reach, degree_bins) + 1));
    }
    float* out = bounds_.get();
    for (std::size_t gene = 0; gene < genes_; ++gene) {
      out[gene] = standings[gene].room;
      out[length_ + gene] = staying[standings[gene].bin];
      out[(2 * length_) + gene] = leaving[standings[gene].bin];
    }
    return {.room = out, .staying = out + length_, .leaving = out + (2 * length_)};
  }

  const SimdKernels& simd_;
  std::size_t genes_;
  std::size_t length_;
  std::size_t stride_;
  HugeArray<float> matrices_;  ///< the Gram matrix, then the state
  AlignedArray<float> bounds_;
  std::size_t rounds_ = 0;
};

}  // namespace

BoostCapacity boost_capacity(std::size_t genes, std::size_t samples) {
  const std::size_t matrix = genes * stride_for(genes) * sizeof(float);
  const std::size_t packed = 2 * genes * samples * sizeof(double);
  return {.objects = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
          .networks = 1,
          .host_bytes = (2 * matrix) + packed,
          .gram_bytes = matrix + packed};
}

std::unique_ptr<BoostKernels> open_boost(const SimdKernels& simd, std::size_t genes) {
  return std::make_unique<CpuBoost>(simd, genes);
}

}  // namespace binet::cpu
