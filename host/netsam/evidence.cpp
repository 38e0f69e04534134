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
#include "prepare/profiles.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

// Chosen on simulated networks. Accuracy is flat within a factor of two of each.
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

float total_of(PerCandidate values) {
  for (std::size_t half = candidate_count / 2; half > 0; half /= 2) {
    for (std::size_t k = 0; k < half; ++k) values[k] += values[k + half];
  }
  return values[0];
}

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

  [[nodiscard]] double z(float r) const { return sd > 1e-6 ? (std::abs(r) - mean) / sd : 0; }
};

Background background_of(std::span<const float> row, std::size_t self, std::vector<double>& sizes) {
  sizes.resize(row.size());
  std::ranges::transform(row, sizes.begin(), [](float r) { return std::abs(r); });
  sizes[self] = 0;
  const auto others = static_cast<double>(row.size() - 1);
  const double mean = sum(sizes) / others;
  return {mean, std::sqrt(std::max(0.0, (inner_product(sizes, sizes) / others) - (mean * mean)))};
}

/// The sources that were tried, and then the other genes, each by falling |r|.
std::span<const std::uint64_t> best_candidates(std::span<const float> row, std::size_t self,
                                               std::span<const Term> tried,
                                               std::vector<std::uint64_t>& keys) {
  constexpr std::uint64_t tried_bit = std::uint64_t{1} << 63;
  const auto key_of = [&](std::uint32_t gene) {
    return (std::uint64_t{std::bit_cast<std::uint32_t>(std::abs(row[gene]))} << 32) | ~gene;
  };
  // The least of 33 greatest values, one of which may be the gene's own, rules out most genes.
  std::array<float, candidate_count + 1> tops{};
  for (std::size_t start = 0; start + tops.size() <= row.size(); start += tops.size()) {
    for (std::size_t k = 0; k < tops.size(); ++k)
      tops[k] = std::max(tops[k], std::abs(row[start + k]));
  }
  const float bar = std::ranges::min(tops);
  keys.resize(row.size() + tried.size());
  std::size_t count = 0;
  for (std::uint32_t gene = 0; gene < row.size(); ++gene) {
    keys[count] = key_of(gene);
    count += std::abs(row[gene]) >= bar && gene != self ? 1 : 0;
  }
  const auto by_gene = std::span(keys).first(count);
  for (const Term& term : tried) {
    const auto found = std::ranges::lower_bound(by_gene, term.source, {}, [](std::uint64_t key) {
      return ~static_cast<std::uint32_t>(key);
    });
    const bool listed = found != by_gene.end() && *found == key_of(term.source);
    (listed ? *found : keys[count++]) = key_of(term.source) | tried_bit;
  }
  const auto all = std::span(keys).first(count);
  const auto best = all.first(std::min(count, candidate_count));
  std::ranges::nth_element(all, best.end(), std::greater());
  std::ranges::sort(best, {}, [](std::uint64_t key) { return ~static_cast<std::uint32_t>(key); });
  return best;
}

class TargetModel {
 public:
  TargetModel() = default;
  TargetModel(const Gram& gram, std::size_t target, std::span<const std::uint64_t> keys)
      : count_(keys.size()) {
    for (std::size_t k = 0; k < count_; ++k) {
      genes_[k] = ~static_cast<std::uint32_t>(keys[k]);
      r_[k] = gram.row(target)[genes_[k]];
    }
    for (std::size_t k = 0; k < count_; ++k) {
      const std::span<const float> row = gram.row(genes_[k]);
      for (std::size_t j = k; j < count_; ++j) among_[k][j] = among_[j][k] = row[genes_[j]];
    }
  }

  /// `attachment` is each gene's expected number of targets, plus the constant.
  void refit(std::span<const float> attachment, float total_attachment, unsigned power) {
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
    const float least = std::ranges::min(share);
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
    std::copy_n(profiles.row(row), n, out.begin());
    std::vector<std::uint32_t> order;
    replace_by_midranks(out, order);
    for (double& value : out) value = quantiles[static_cast<std::size_t>(2 * value)];
    centre(out);
  });
}

std::size_t evidence_bytes(std::size_t genes) { return genes * sizeof(TargetModel); }

void score_by_evidence(const Gram& gram, std::size_t samples, const Regressions& boosted,
                       std::span<GenePair> pairs) {
  auto models = large_vector<TargetModel>(gram.genes);
  std::vector<Background> backgrounds(gram.genes);
  for_each_part(gram.genes, 16, [&](std::size_t begin, std::size_t end) {
    std::vector<double> sizes;
    std::vector<std::uint64_t> keys;
    for (std::size_t gene = begin; gene < end; ++gene) {
      backgrounds[gene] = background_of(gram.row(gene), gene, sizes);
      models[gene] = {gram, gene, best_candidates(gram.row(gene), gene, boosted.of(gene), keys)};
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
