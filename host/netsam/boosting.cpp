#include "netsam/boosting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "netsam/prior.hpp"

namespace binet {
namespace {

std::size_t most_sources(std::size_t genes, const BoostOptions& options) {
  return std::min(options.steps, genes - 1);
}

/// The coefficients of one network, round by round.
class BoostedNetwork {
 public:
  BoostedNetwork(const Profiles& profiles, const BoostOptions& options)
      : options_(options),
        capacity_(most_sources(profiles.rows, options)),
        targets_(profiles.rows),
        degrees_(profiles.rows),
        sources_(profiles.rows * capacity_),
        current_(sources_.size()),
        kept_(sources_.size()),
        penalties_(capacity_ + 1) {
    // n log RSS + k log n is least where RSS n^(k / n) is.
    const auto n = static_cast<double>(profiles.samples);
    for (std::size_t k = 0; k <= capacity_; ++k)
      penalties_[k] = std::pow(n, static_cast<double>(k) / n);
  }

  /// B_ij += nu b, and r_i -= nu b x_j.
  void apply(std::span<const Pick> picks, std::span<Move> moves) {
    const double nu = options_.step_size;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      Target& target = targets_[i];
      const auto [source, b] = picks[i];
      const auto step = static_cast<float>(nu * b);
      if (step != 0) {
        float& coefficient = current_[(i * capacity_) + slot_of(i, source)];
        const double before = std::abs(coefficient);
        coefficient += step;
        degrees_[source] += std::abs(coefficient) - before;
        target.rss = std::max(target.rss - (step * ((2.0 * b) - step)), least_rss);
        if (const double criterion = target.rss * penalties_[target.sources];
            options_.stop == Stop::bic && criterion < target.least_criterion) {
          target.least_criterion = criterion;
          std::copy_n(&current_[i * capacity_], target.sources, &kept_[i * capacity_]);
        }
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
    regressions.terms.reserve(regressions.offsets.back());
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      for (std::size_t at = i * capacity_; at < (i * capacity_) + targets_[i].sources; ++at)
        regressions.terms.push_back({.source = sources_[at], .coefficient = coefficients[at]});
    }
    return regressions;
  }

 private:
  struct Target {
    double rss = 1;
    double least_criterion = 1;
    std::uint32_t sources = 0;
  };

  /// Takes a new slot for a new source. The scan has no branch to mispredict, and so is vectorised.
  std::uint32_t slot_of(std::size_t target, std::uint32_t source) {
    std::uint32_t* sources = &sources_[target * capacity_];
    std::uint32_t& count = targets_[target].sources;
    std::uint32_t found = 0;
    for (std::uint32_t slot = 0, end = count; slot < end; ++slot)
      found |= sources[slot] == source ? slot + 1 : 0;
    const std::uint32_t slot = found == 0 ? count : found - 1;
    sources[slot] = source;
    count += found == 0 ? 1 : 0;
    return slot;
  }

  const BoostOptions& options_;
  std::size_t capacity_;
  std::vector<Target> targets_;
  std::vector<double> degrees_;  ///< d_j, the sum of |B_ij| over i
  /// `capacity_` slots for each target, in the order of first picks.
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
