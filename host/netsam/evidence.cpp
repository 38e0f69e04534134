#include "netsam/evidence.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "netsam/wide_loops.hpp"
#include "prepare/profiles.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

// Chosen on simulated networks. Accuracy changes little around these values.
constexpr std::size_t candidate_count = 32;
constexpr std::size_t effect_count = 3;
constexpr int evidence_passes = 6;
constexpr float unexplained = 0.2F;  ///< added to each RSS, so that no fit is taken as certain
constexpr float least_attachment = 0.3F;
constexpr double standout_weight = 0.02;

/// Half the samples, tempered, and levelling off where the model's own error outweighs the noise.
unsigned likelihood_power(std::size_t samples) {
  const auto n = static_cast<double>(samples);
  return static_cast<unsigned>(std::lround(82.5 * n / (n + 200)));
}

/// A value for each candidate. Loops over it have a fixed length, and become vector code.
using PerCandidate = std::array<float, candidate_count>;

template <class Combine>
float fold_halves(PerCandidate values, const Combine& combine) {
#pragma GCC unroll 8
  for (std::size_t half = candidate_count / 2; half > 0; half /= 2) {
    for (std::size_t k = 0; k < half; ++k) values[k] = combine(values[k], values[k + half]);
  }
  return values[0];
}

float total_of(const PerCandidate& values) { return fold_halves(values, std::plus()); }

/// Of values from 0 to 1. What would end near the smallest floats, which are slow, stays above.
PerCandidate raised_to(PerCandidate base, unsigned power) {
  constexpr float negligible = 1e-15F;
  PerCandidate result{};
  result.fill(1);
  for (; power > 0; power /= 2) {
    for (std::size_t k = 0; power % 2 == 1 && k < candidate_count; ++k)
      result[k] = std::max(result[k] * base[k], negligible);
    for (float& value : base) value = std::max(value * value, negligible);
  }
  return result;
}

/// The |r| of one gene with all others.
struct Background {
  double mean = 0;
  double sd = 0;

  [[nodiscard]] double z(float r) const { return sd > 1e-3 ? (std::abs(r) - mean) / sd : 0; }
};

BINET_WIDE_LOOPS Background background_of(std::span<const float> row, std::size_t self) {
  PerCandidate sizes{};
  PerCandidate squares{};
  const auto add = [&](std::size_t start, std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      sizes[k] += std::abs(row[start + k]);
      squares[k] += row[start + k] * row[start + k];
    }
  };
  const std::size_t rest = row.size() % candidate_count;
  for (std::size_t start = 0; start + rest < row.size(); start += candidate_count)
    add(start, candidate_count);
  add(row.size() - rest, rest);
  const auto others = static_cast<double>(row.size() - 1);
  const double mean = (total_of(sizes) - row[self]) / others;
  const double mean_square = (total_of(squares) - (row[self] * row[self])) / others;
  return {mean, std::sqrt(std::max(0.0, mean_square - (mean * mean)))};
}

/// The sources that were tried, and then the other genes, each by falling |r|. Returns them in
/// rising order, within `genes`.
BINET_WIDE_LOOPS std::span<const std::uint32_t> best_candidates(std::span<const float> row,
                                                                std::size_t self,
                                                                std::span<const Term> tried,
                                                                std::span<std::int32_t> keys,
                                                                std::span<std::uint32_t> genes) {
  constexpr std::int32_t tried_bit = 1 << 30;  // above the bits of any |r|
  std::ranges::transform(row, keys.begin(),
                         [](float r) { return std::bit_cast<std::int32_t>(std::abs(r)); });
  for (const Term& term : tried) keys[term.source] |= tried_bit;
  keys[self] = -1;
  // The greatest bar that enough genes reach, bit by bit.
  std::int32_t bar = 0;
  for (std::int32_t bit = tried_bit; bit > 0; bit /= 2) {
    std::uint32_t reaching = 0;
    for (const std::int32_t key : keys) reaching += key >= (bar | bit) ? 1 : 0;
    if (reaching >= candidate_count) bar |= bit;
    if (reaching == candidate_count) break;
  }
  std::size_t count = 0;
  for (std::uint32_t gene = 0; gene < keys.size(); ++gene) {
    genes[count] = gene;
    count += keys[gene] >= bar ? 1 : 0;
  }
  if (count <= candidate_count) return genes.first(count);
  // Of the genes that tie at the bar, the earliest.
  std::ranges::stable_partition(genes.first(count),
                                [&](std::uint32_t gene) { return keys[gene] > bar; });
  std::ranges::sort(genes.first(candidate_count));
  return genes.first(candidate_count);
}

/// Twice the mid-rank of each value, and of the padding. In short rows, counting is faster than
/// sorting.
BINET_WIDE_LOOPS void count_ranks(const std::int32_t* values, std::size_t count,
                                  std::span<std::int32_t> ranks) {
  std::ranges::fill(ranks, 1);
  for (const std::int32_t other : std::span(values, count)) {
    for (std::size_t i = 0; i < ranks.size(); ++i)
      ranks[i] += (other < values[i] ? 1 : 0) + (other <= values[i] ? 1 : 0);
  }
}

class TargetModel {
 public:
  void set_candidates(const Gram& gram, std::size_t target, std::span<const std::uint32_t> genes) {
    count_ = genes.size();
    for (std::size_t k = 0; k < count_; ++k) {
      genes_[k] = genes[k];
      r_[k] = gram.row(target)[genes[k]];
      const std::span<const float> row = gram.row(genes[k]);
      for (std::size_t j = k; j < count_; ++j) among_[k][j] = among_[j][k] = row[genes[j]];
    }
  }

  /// `attachment` is each gene's expected number of targets, plus the constant.
  BINET_WIDE_LOOPS void refit(std::span<const float> attachment, float total_attachment,
                              unsigned power) {
    PerCandidate prior{};
    for (std::size_t k = 0; k < count_; ++k) prior[k] = attachment[genes_[k]] - chance_[k];
    PerCandidate missed{};
    missed.fill(1);
    for (std::size_t effect = 0; effect < effect_count; ++effect) {
      const PerCandidate share = refit_effect(effect, prior, total_attachment, power);
      for (std::size_t k = 0; k < candidate_count; ++k) missed[k] *= 1 - share[k];
    }
    for (std::size_t k = 0; k < candidate_count; ++k) chance_[k] = 1 - missed[k];
  }

  void add_chances_to(std::span<float> attachment) const {
    for (std::size_t k = 0; k < count_; ++k) attachment[genes_[k]] += chance_[k];
  }

  [[nodiscard]] double chance_of(std::uint32_t gene) const {
    const auto genes = std::span(genes_).first(count_);
    const auto found = std::ranges::lower_bound(genes, gene);
    return found != genes.end() && *found == gene ? chance_[found - genes.begin()] : 0;
  }

 private:
  struct Effect {
    PerCandidate coefficients{};  ///< expected ones
    PerCandidate explained{};     ///< of each candidate's correlation with the target
  };

  /// Returns each candidate's chance of being the effect's source.
  PerCandidate refit_effect(std::size_t index, const PerCandidate& prior, float total_prior,
                            unsigned power) {
    Effect& effect = effects_[index];
    effect = {};
    PerCandidate b = r_;
    PerCandidate fitted{};
    for (const Effect& other : effects_) {
      for (std::size_t k = 0; k < candidate_count; ++k) {
        b[k] -= other.explained[k];
        fitted[k] += other.coefficients[k];
      }
    }
    for (std::size_t k = 0; k < candidate_count; ++k) fitted[k] *= r_[k] + b[k];
    const float rss = 1 + unexplained - total_of(fitted);

    PerCandidate share{};
    for (std::size_t k = 0; k < candidate_count; ++k) share[k] = rss - (b[k] * b[k]);
    const float least = fold_halves(share, [](float x, float y) { return x < y ? x : y; });
    for (float& value : share) value = least / value;
    share = raised_to(share, power);
    for (std::size_t k = 0; k < candidate_count; ++k) share[k] *= prior[k];
    // The effect may also come from no gene, which is as likely beforehand as from any.
    const auto none = static_cast<float>(total_prior * std::pow(double{least} / rss, power));
    const float scale = 1 / (total_of(share) + none);

    PerCandidate explained{};
    for (std::size_t k = 0; k < candidate_count; ++k) {
      share[k] *= scale;
      effect.coefficients[k] = share[k] * b[k];
    }
    for (std::size_t j = 0; j < count_; ++j) {
      const float coefficient = effect.coefficients[j];
      for (std::size_t k = 0; k < candidate_count; ++k) explained[k] += coefficient * among_[j][k];
    }
    effect.explained = explained;
    return share;
  }

  std::size_t count_ = 0;
  std::array<std::uint32_t, candidate_count> genes_{};  ///< ascending
  PerCandidate r_{};
  std::array<PerCandidate, candidate_count> among_{};
  std::array<Effect, effect_count> effects_{};
  PerCandidate chance_{};
};

}  // namespace

Profiles normal_scores(const Profiles& profiles) {
  const std::size_t n = profiles.samples;
  std::vector<double> quantiles((2 * n) + 1);  // by twice the rank
  for (std::size_t i = 2; i < quantiles.size(); ++i)
    quantiles[i] = boost::math::erf_inv((static_cast<double>(i) / static_cast<double>(n + 1)) - 1);
  return make_profiles(profiles.rows, n, [&](std::size_t row, std::span<double> out) {
    constexpr std::size_t short_row = 512;
    if (n <= short_row) {
      std::array<std::int32_t, short_row> ranks;  // NOLINT(*-member-init)
      count_ranks(profiles.row(row), n, std::span(ranks).first(profiles.stride()));
      for (std::size_t i = 0; i < n; ++i) out[i] = quantiles[ranks[i]];
    } else {
      std::copy_n(profiles.row(row), n, out.begin());
      std::vector<std::uint32_t> order;
      replace_by_midranks(out, order);
      for (double& value : out) value = quantiles[static_cast<std::size_t>(2 * value)];
    }
    centre(out);
  });
}

std::size_t evidence_bytes(std::size_t genes) { return genes * sizeof(TargetModel); }

void score_by_evidence(const Gram& gram, std::size_t samples, const Regressions& boosted,
                       std::span<GenePair> pairs) {
  auto models = large_vector<TargetModel>(gram.genes);
  std::vector<Background> backgrounds(gram.genes);
  for_each_part(gram.genes, 16, [&](std::size_t begin, std::size_t end) {
    std::vector<std::int32_t> keys(gram.genes);
    std::vector<std::uint32_t> scratch(gram.genes);
    for (std::size_t gene = begin; gene < end; ++gene) {
      backgrounds[gene] = background_of(gram.row(gene), gene);
      models[gene].set_candidates(
          gram, gene, best_candidates(gram.row(gene), gene, boosted.of(gene), keys, scratch));
    }
  });

  std::vector<float> attachment(gram.genes, 1);
  for (int pass = 0; pass < evidence_passes; ++pass) {
    const float total = std::accumulate(attachment.begin(), attachment.end(), 0.0F);
    for_each_part(gram.genes, 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t gene = begin; gene < end; ++gene)
        models[gene].refit(attachment, total, likelihood_power(samples));
    });
    std::ranges::fill(attachment, least_attachment);
    for (const TargetModel& model : models) model.add_chances_to(attachment);
  }

  for_each_part(pairs.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (GenePair& pair : pairs.subspan(begin, end - begin)) {
      const float r = gram.row(pair.a)[pair.b];
      const double z = backgrounds[pair.a].z(r) + backgrounds[pair.b].z(r);
      // About z where that is large, and positive everywhere.
      const double standout = (z + std::sqrt((z * z) + 1)) / 2;
      pair.score = models[pair.a].chance_of(pair.b) + models[pair.b].chance_of(pair.a) +
                   (standout_weight * standout);
    }
  });
}

}  // namespace binet
