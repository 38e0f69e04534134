#include <algorithm>
#include <cmath>
#include <span>

#include "binet/limits.hpp"
#include "binet/network.hpp"
#include "binet/simulate.hpp"
#include "core/require.hpp"
#include "simulate/draws.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

enum class NetworkDraw : std::uint8_t {
  names,
  wiring,
  kinetics,
  variation,
  noise,
  planting,
  shifts
};

RandomStream network_stream(const NetworkSimulation& options, NetworkDraw draw) {
  constexpr std::uint64_t first_stream = 0x6E657400;
  return {options.seed, first_stream + static_cast<std::uint64_t>(draw)};
}

std::size_t most_edges(std::size_t genes) { return std::min(genes * (genes - 1) / 4, 50 * genes); }

/// Genes are in the order of their birth, and each takes its regulators from the older ones, in
/// proportion to a half plus their number of targets. The edges are in the order of their targets.
std::vector<Regulation> grow_network(const NetworkSimulation& options) {
  const RandomStream random = network_stream(options, NetworkDraw::wiring);
  const auto genes = static_cast<std::uint32_t>(options.genes);
  const std::size_t wanted =
      options.edges > 0 ? options.edges : std::min(5 * options.genes / 2, most_edges(genes));
  const std::uint32_t inputs = 1 + (genes / 50);  // of the outside world, with no regulator
  std::uint64_t draws = 0;
  std::vector<std::uint32_t> regulators(genes);
  for (std::size_t placed = 0; placed < wanted;) {
    const std::uint32_t gene = placed < genes - inputs
                                   ? genes - 1 - placed
                                   : inputs + below(genes - inputs, random.block(draws++)[0]);
    if (regulators[gene] == gene) continue;
    ++regulators[gene];
    ++placed;
  }

  std::vector<Regulation> edges;
  for (std::uint32_t gene = 0; gene < genes; ++gene) {
    const auto older = static_cast<std::uint32_t>(edges.size());
    while (edges.size() < older + regulators[gene]) {
      const RandomStream::Block words = random.block(draws++);
      const std::uint32_t ticket = below(gene + (2 * older), words[0]);
      const std::uint32_t regulator = ticket < gene ? ticket : edges[(ticket - gene) / 2].regulator;
      if (std::ranges::count(std::span(edges).subspan(older), regulator, &Regulation::regulator) ==
          0)
        edges.push_back({regulator, gene, below(3, words[1]) == 0 ? -1 : 1});
    }
  }
  return edges;
}

/// Adds weight * x^h / (x^h + K^h), or that of a repressor, with K near the regulator's median.
void add_hill_response(std::span<const double> x, const Regulation& edge, double weight,
                       const RandomStream& random, std::size_t number, std::span<double> levels) {
  std::vector<double> sorted(x.begin(), x.end());
  const double half = (median(sorted) + 0.01) * std::exp(0.5 * normal(random, number, 1));
  const double steepness = 1 + (3 * uniform(random, number));
  for (std::size_t sample = 0; sample < x.size(); ++sample) {
    const double free = 1 / (1 + std::pow(x[sample] / half, steepness));
    levels[sample] += weight * (edge.sign > 0 ? 1 - free : free);
  }
}

/// Fills each gene's row with its levels, from 0 to 1.
void settle_levels(std::span<const Regulation> edges, std::span<const std::uint32_t> rows,
                   const NetworkSimulation& options, Expression& expression) {
  const RandomStream kinetics = network_stream(options, NetworkDraw::kinetics);
  const RandomStream variation = network_stream(options, NetworkDraw::variation);
  std::size_t edge = 0;
  for (std::uint32_t gene = 0; gene < rows.size(); ++gene) {
    const std::span<double> levels = expression.row(rows[gene]);
    double total = 0;
    for (; edge < edges.size() && edges[edge].target == gene; ++edge) {
      const double weight = std::exp(0.5 * normal(kinetics, edge, 2));
      add_hill_response(expression.row(rows[edges[edge].regulator]), edges[edge], weight, kinetics,
                        edge, levels);
      total += weight;
    }
    for (std::size_t sample = 0; sample < levels.size(); ++sample) {
      const double level =
          total > 0 ? levels[sample] / total : uniform(variation, (gene * levels.size()) + sample);
      levels[sample] =
          std::clamp(level + (options.variation * normal(variation, gene, 1 + sample)), 0.0, 1.0);
    }
  }
}

/// Leaves each row with mean 0 and variance 1.
void add_measurement_noise(const NetworkSimulation& options, Expression& expression) {
  const RandomStream noise = network_stream(options, NetworkDraw::noise);
  for (std::size_t row = 0; row < options.genes; ++row) {
    const std::span<double> values = expression.row(row);
    standardise(values);
    for (std::size_t sample = 0; sample < values.size(); ++sample)
      values[sample] += options.noise * normal(noise, row, sample);
    standardise(values);
  }
}

/// The first samples are the cases.
void plant_differences(const NetworkSimulation& options, SimulatedNetwork& network) {
  Expression& expression = network.expression;
  const std::vector<std::uint32_t> order =
      shuffled(network_stream(options, NetworkDraw::planting), options.genes);
  const std::size_t planted = options.hubs * (1 + options.hub_targets);
  const double own = std::sqrt(1 - (options.correlation * options.correlation));
  for (std::size_t i = options.hubs; i < planted; ++i) {
    const std::uint32_t hub = order[(i - options.hubs) / options.hub_targets];
    network.rewired.push_back({hub, order[i], options.correlation < 0 ? -1 : 1});
    for (std::size_t sample = 0; sample < options.samples; ++sample) {
      double& value = expression.row(order[i])[sample];
      value = (options.correlation * expression.row(hub)[sample]) + (own * value);
    }
  }
  const RandomStream shifts = network_stream(options, NetworkDraw::shifts);
  const std::size_t share = std::lround(options.differential * static_cast<double>(options.genes));
  for (const std::uint32_t row : std::span(order).first(std::max(planted, share))) {
    const double shift = uniform(shifts, row) < 0.5 ? options.shift : -options.shift;
    for (double& value : expression.row(row).first(options.samples)) value += shift;
  }

  expression.clinical = {.samples = expression.samples, .columns = {{"group", {}}, {"case", {}}}};
  for (std::size_t sample = 0; sample < expression.samples.size(); ++sample) {
    const bool is_case = sample < options.samples;
    expression.clinical.columns[0].cells.emplace_back(is_case ? "case" : "control");
    expression.clinical.columns[1].cells.emplace_back(is_case ? "1" : "0");
  }
}

}  // namespace

void validate(const NetworkSimulation& options) {
  require_count("--genes", options.genes, 5, max_rows);
  require_count("--samples", options.samples, min_group_samples, max_samples / 2);
  if (options.controls > 0)
    require_count("--controls", options.controls, min_group_samples, max_samples / 2);
  require_count("--edges", options.edges, 0, most_edges(options.genes));
  require_count("--hub-targets", options.hub_targets, 1, max_rows);
  require_value(options.hubs <= options.genes / (1 + options.hub_targets), "--hubs",
                static_cast<double>(options.hubs),
                fmt::format("at most {}, since each takes {} genes",
                            options.genes / (1 + options.hub_targets), 1 + options.hub_targets));
  const auto require_within = [](std::string_view option, double value, double least, double most) {
    require_value(value >= least && value <= most, option, value,
                  fmt::format("in [{}, {}]", least, most));
  };
  require_within("--variation", options.variation, 0, 1);
  require_within("--noise", options.noise, 0, 100);
  require_within("--correlation", options.correlation, -1, 1);
  require_within("--differential", options.differential, 0, 1);
  require_within("--shift", options.shift, 0, 20);
}

SimulatedNetwork simulate_network(const NetworkSimulation& options) {
  validate(options);
  SimulatedNetwork network;
  Expression& expression = network.expression;
  expression.source = "the simulated network";
  expression.scale = Scale::log2;
  expression.rows = numbered("G", options.genes);
  expression.samples = numbered("S", options.samples + options.control_count());
  expression.values.resize(options.genes * expression.samples.size());

  // Ties go to the earlier row, so a gene's name must not tell its age.
  const std::vector<std::uint32_t> rows =
      shuffled(network_stream(options, NetworkDraw::names), options.genes);
  network.truth = grow_network(options);
  settle_levels(network.truth, rows, options, expression);
  for (Regulation& edge : network.truth)
    edge = {rows[edge.regulator], rows[edge.target], edge.sign};
  std::ranges::sort(network.truth, {},
                    [](const Regulation& edge) { return std::pair(edge.regulator, edge.target); });

  add_measurement_noise(options, expression);
  if (options.control_count() > 0) plant_differences(options, network);
  for (double& value : expression.values) value = measured(8 + value);
  return network;
}

}  // namespace binet
