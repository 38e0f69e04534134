#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "binet/simulate.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "simulate/draws.hpp"

namespace binet {
namespace {

enum class CohortDraw : std::uint8_t { subtypes = 16, placement, levels, noise, events, censoring };

RandomStream stream_for(const CohortSimulation& options, CohortDraw purpose) {
  return {options.seed, static_cast<std::uint64_t>(purpose)};
}

/// The hazard of being censored at which the wanted share of patients is.
double censoring_hazard(std::span<const double> hazards, double share) {
  double low = -700;
  double high = 700;
  for (int step = 0; step < 50; ++step) {
    const double rate = std::exp(std::midpoint(low, high));
    double censored = 0;
    for (const double hazard : hazards) censored += rate / (rate + hazard);
    (censored > share * static_cast<double>(hazards.size()) ? high : low) = std::log(rate);
  }
  return share == 0 ? 0 : std::exp(low);
}

/// Exponential times, in months. Each subtype that a patient has multiplies the hazard.
Clinical simulate_outcomes(const CohortSimulation& options,
                           const std::vector<std::vector<bool>>& subtypes,
                           std::span<const GeneSet> sets) {
  Clinical table{.samples = numbered("P", options.samples),
                 .columns = {{"time", {}}, {"event", {}}}};
  std::vector<double> hazards(options.samples, 1.0 / 60);
  for (std::size_t set = 0; set < subtypes.size(); ++set) {
    table.columns.push_back({.name = sets[set].name, .cells = {}});
    for (std::size_t p = 0; p < options.samples; ++p) {
      hazards[p] *= std::pow(options.hazard_ratio, subtypes[set][p] ? 0.5 : -0.5);
      table.columns.back().cells.emplace_back(subtypes[set][p] ? "1" : "0");
    }
  }
  const double rate = censoring_hazard(hazards, options.censoring);
  for (std::size_t p = 0; p < options.samples; ++p) {
    const double event =
        -std::log(uniform(stream_for(options, CohortDraw::events), p)) / hazards[p];
    const double loss = -std::log(uniform(stream_for(options, CohortDraw::censoring), p)) / rate;
    table.columns[0].cells.push_back(fmt::format("{:.6g}", std::min(event, loss)));
    table.columns[1].cells.emplace_back(event <= loss ? "1" : "0");
  }
  return table;
}

}  // namespace

void validate(const CohortSimulation& options) {
  require_count("--genes", options.genes, 1, max_rows);
  require_count("--samples", options.samples, min_samples, max_samples);
  require_count("--set-size", options.set_size, 1, options.genes);
  require_count("--planted-sets", options.planted_sets, 0, 100);
  require_count("--null-sets", options.null_sets, 0, max_rows);
  if (options.planted_sets + options.null_sets > options.genes / options.set_size) {
    throw InputError(fmt::format("{} of {} do not fit in --genes {}",
                                 counted(options.planted_sets + options.null_sets, "set"),
                                 counted(options.set_size, "gene"), options.genes));
  }
  require_value(options.hazard_ratio >= 1 && options.hazard_ratio <= 1000, "--hazard-ratio",
                options.hazard_ratio, "in [1, 1000]");
  require_value(options.shift >= 0 && options.shift <= 20, "--shift", options.shift, "in [0, 20]");
  require_value(options.censoring >= 0 && options.censoring < 1, "--censoring", options.censoring,
                "in [0, 1)");
}

SimulatedCohort simulate_cohort(const CohortSimulation& options) {
  validate(options);
  SimulatedCohort cohort;
  Expression& expression = cohort.expression;
  expression.source = "simulated cohort";
  expression.rows = numbered("G", options.genes);

  // The sets take their genes from one shuffle, and so share none.
  const std::vector<std::uint32_t> order =
      shuffled(stream_for(options, CohortDraw::placement), options.genes);
  for (std::size_t set = 0; set < options.planted_sets + options.null_sets; ++set) {
    const bool planted = set < options.planted_sets;
    GeneSet& added = cohort.sets.emplace_back();
    added.name = planted ? fmt::format("planted{}", set + 1)
                         : fmt::format("null{}", set + 1 - options.planted_sets);
    for (std::size_t i = 0; i < options.set_size; ++i)
      added.genes.push_back(expression.rows[order[(set * options.set_size) + i]]);
    std::ranges::sort(added.genes);
  }
  std::vector<std::vector<bool>> subtypes(options.planted_sets, std::vector<bool>(options.samples));
  for (std::size_t set = 0; set < subtypes.size(); ++set) {
    for (std::size_t p = 0; p < options.samples; ++p)
      subtypes[set][p] = normal(stream_for(options, CohortDraw::subtypes), set, p) > 0;
  }
  expression.clinical = simulate_outcomes(options, subtypes, cohort.sets);
  expression.samples = expression.clinical.samples;

  expression.values.resize(options.genes * options.samples);
  for_each_part(options.genes, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t set = i / options.set_size;
      const double level = 8 + normal(stream_for(options, CohortDraw::levels), order[i]);
      const std::span<double> row = expression.row(order[i]);
      for (std::size_t p = 0; p < row.size(); ++p) {
        const double shift = set < subtypes.size() && subtypes[set][p] ? options.shift : 0;
        row[p] =
            measured(level + shift + normal(stream_for(options, CohortDraw::noise), order[i], p));
      }
    }
  });
  return cohort;
}

}  // namespace binet
