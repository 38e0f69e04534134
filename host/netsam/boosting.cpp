#include "netsam/boosting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "netsam/prior.hpp"
#include "netsam/wide_loops.hpp"

namespace binet {
namespace {

std::size_t most_sources(std::size_t genes, const BoostOptions& options) {
  return std::min(options.steps, genes - 1);
}

BINET_WIDE_LOOPS void mark_matches(const std::uint32_t* __restrict sources,
                                   std::span<const std::uint32_t> picked, std::uint32_t mark,
                                   std::uint32_t* __restrict marks) {
  for (std::size_t i = 0; i < picked.size(); ++i) marks[i] |= sources[i] == picked[i] ? mark : 0;
}

/// The coefficients of one network, round by round. A target's sources fill its slots in the order
/// of their first picks. Arrays go slot by slot, so that all targets search theirs in vectors.
class BoostedNetwork {
 public:
  BoostedNetwork(const Profiles& profiles, const BoostOptions& options)
      : options_(options),
        genes_(profiles.rows),
        targets_(genes_),
        degrees_(genes_),
        picked_(genes_),
        slots_(genes_),
        penalties_(most_sources(genes_, options) + 1) {
    // n log RSS + k log n is least where RSS n^(k / n) is.
    const auto n = static_cast<double>(profiles.samples);
    for (std::size_t k = 0; k < penalties_.size(); ++k)
      penalties_[k] = std::pow(n, static_cast<double>(k) / n);
    sources_.reserve(genes_ * penalties_.size());
    current_.reserve(sources_.capacity());
    kept_.reserve(sources_.capacity());
  }

  /// B_ij += nu b, and r_i -= nu b x_j.
  void apply(std::span<const Pick> picks, std::span<Move> moves) {
    find_slots(picks);
    for (std::size_t i = 0; i < genes_; ++i) {
      Target& target = targets_[i];
      const auto [source, b] = picks[i];
      const auto step = static_cast<float>(options_.step_size * b);
      if (step != 0) {
        const std::uint32_t slot = std::min(slots_[i] - 1, target.sources);
        target.sources = std::max(target.sources, slot + 1);
        used_slots_ = std::max(used_slots_, target.sources);
        sources_[(slot * genes_) + i] = source;
        float& coefficient = current_[(slot * genes_) + i];
        const double before = std::abs(coefficient);
        coefficient += step;
        degrees_[source] += std::abs(coefficient) - before;
        target.rss = std::max(target.rss - (step * ((2.0 * b) - step)), least_rss);
        if (options_.stop == Stop::bic) keep_if_best(i);
      }
      moves[i] = {.source = source, .step = step, .rss = static_cast<float>(target.rss)};
    }
  }

  [[nodiscard]] std::span<const double> degrees() const { return degrees_; }

  [[nodiscard]] Regressions result() const {
    const std::vector<float>& coefficients = options_.stop == Stop::bic ? kept_ : current_;
    Regressions regressions;
    for (const Target& target : targets_)
      regressions.offsets.push_back(regressions.offsets.back() + target.sources);
    regressions.terms.resize(regressions.offsets.back());
    auto term = regressions.terms.begin();
    for (std::size_t i = 0; i < genes_; ++i) {
      for (std::size_t at = i; at < targets_[i].sources * genes_; at += genes_)
        *term++ = {.source = sources_[at], .coefficient = coefficients[at]};
    }
    return regressions;
  }

 private:
  struct Target {
    double rss = 1;
    double least_criterion = 1;
    std::uint32_t sources = 0;
  };

  void find_slots(std::span<const Pick> picks) {
    constexpr std::uint32_t free_slot = UINT32_MAX;
    sources_.resize((used_slots_ + 1) * genes_, free_slot);
    current_.resize(sources_.size());
    kept_.resize(sources_.size());
    std::ranges::transform(picks, picked_.begin(), &Pick::source);
    std::ranges::fill(slots_, 0);
    for (std::uint32_t slot = 0; slot < used_slots_; ++slot)
      mark_matches(&sources_[slot * genes_], picked_, slot + 1, slots_.data());
  }

  void keep_if_best(std::size_t i) {
    Target& target = targets_[i];
    const double criterion = target.rss * penalties_[target.sources];
    if (criterion >= target.least_criterion) return;
    target.least_criterion = criterion;
    for (std::size_t at = i; at < target.sources * genes_; at += genes_) kept_[at] = current_[at];
  }

  const BoostOptions& options_;
  std::size_t genes_;
  std::vector<Target> targets_;
  std::vector<double> degrees_;  ///< d_j, the sum of |B_ij| over i
  std::vector<std::uint32_t> picked_;
  std::vector<std::uint32_t> slots_;  ///< of this round's picks, from 1; 0 for a new source
  std::uint32_t used_slots_ = 0;
  std::vector<std::uint32_t> sources_;
  std::vector<float> current_;
  std::vector<float> kept_;
  std::vector<double> penalties_;
};

}  // namespace

void validate(const BoostOptions& options) {
  require_count("--steps", options.steps, 1, 100'000);
  require_value(options.step_size >= 1e-6 && options.step_size <= 1, "--step-size",
                options.step_size, "from 0.000001 to 1");
}

double network_multiply_adds(std::size_t genes, std::size_t samples, std::size_t steps) {
  // Measured against mining's pass, for each pair: a sample of the Gram matrix, and a round.
  return static_cast<double>(genes * genes) * static_cast<double>((2 * samples) + (25 * steps));
}

std::size_t bookkeeping_bytes(std::size_t genes, std::size_t samples, const BoostOptions& options) {
  const std::size_t per_source = (3 * sizeof(float)) + sizeof(Term) + sizeof(GenePair);
  return genes * ((most_sources(genes, options) * per_source) + (samples * sizeof(float)) + 128);
}

void require_network_memory(std::size_t genes, std::size_t bytes, std::size_t memory,
                            std::string_view advice) {
  if (bytes <= memory) return;
  throw InputError(fmt::format("a network of {} takes {}, and --memory leaves {}. Raise it, or {}",
                               counted(genes, "gene"), megabytes(bytes), megabytes(memory),
                               advice));
}

std::vector<Regressions> boost_networks(BoostKernels& kernels, std::span<const Profiles> networks,
                                        const BoostOptions& options, bool all_threads,
                                        Progress& progress) {
  const std::size_t genes = networks[0].rows;
  kernels.start(networks);
  std::vector<BoostedNetwork> states;
  std::vector<PriorTable> priors(networks.size());
  std::vector<Standing> standings(networks.size() * genes);
  std::vector<Move> moves(standings.size(), {.source = 0, .step = 0, .rss = 1});
  std::vector<Pick> picks(standings.size());
  const auto part = [&](auto& values, std::size_t network) {
    return std::span(values).subspan(network * genes, genes);
  };
  const auto for_each_network = [&](const auto& work) {
    if (networks.size() == 1) return work(std::size_t{0});
    tbb::parallel_for(std::size_t{0}, networks.size(), work);
  };
  states.reserve(networks.size());
  for (std::size_t i = 0; i < networks.size(); ++i) {
    states.emplace_back(networks[i], options);
    set_flat_prior(priors[i], part(standings, i));
  }

  for (std::size_t step = 0; step < options.steps; ++step) {
    kernels.round(
        {.priors = priors, .standings = standings, .moves = moves, .all_threads = all_threads},
        picks);
    for_each_network([&](std::size_t i) {
      states[i].apply(part(picks, i), part(moves, i));
      if (options.prior == Prior::on)
        set_scale_free_prior(states[i].degrees(), options.step_size, priors[i], part(standings, i));
    });
    progress.advance(networks.size());
  }
  std::vector<Regressions> results(networks.size());
  for_each_network([&](std::size_t i) { results[i] = states[i].result(); });
  return results;
}

}  // namespace binet
