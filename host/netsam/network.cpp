#include "binet/network.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <tuple>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "netsam/boosting.hpp"
#include "netsam/evidence.hpp"
#include "netsam/lasso.hpp"
#include "prepare/clean_rows.hpp"
#include "prepare/group_samples.hpp"
#include "prepare/ordering.hpp"
#include "prepare/profiles.hpp"
#include "stats/correlation_tail.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

void require_pair_memory(std::size_t pairs, std::size_t memory, std::string_view advice) {
  constexpr std::size_t bytes_per_pair = sizeof(GenePair) + 24;  // and a column, while it is stored
  if (pairs * bytes_per_pair <= memory) return;
  throw InputError(fmt::format("a table of {} takes {}, and --memory leaves {}. Raise it, or {}",
                               counted(pairs, "pair"), megabytes(pairs * bytes_per_pair),
                               megabytes(memory), advice));
}

double log10_correlation_p(double r, std::size_t samples) {
  const auto df = static_cast<double>(samples - 2);
  // A float32 cannot tell a correlation from 1 any closer.
  return log10_t_tails(r * std::sqrt(df / std::max(1 - (r * r), 0x1p-24)), samples - 2);
}

/// The pairs with p < alpha, each with r for both coefficients.
std::vector<GenePair> significant_pairs(const Gram& gram, std::size_t samples, double alpha,
                                        std::size_t memory) {
  const auto sizes = std::views::iota(std::uint32_t{0}, std::bit_cast<std::uint32_t>(2.0F));
  const auto fails = [&](std::uint32_t bits) {
    return log10_correlation_p(std::bit_cast<float>(bits), samples) >= std::log10(alpha);
  };
  const auto least = std::bit_cast<float>(
      static_cast<std::uint32_t>(std::ranges::partition_point(sizes, fails) - sizes.begin()));
  const auto passes = [&](float r) { return std::abs(r) >= least; };
  std::size_t count = 0;
  for (std::size_t a = 0; a < gram.genes; ++a)
    count += std::ranges::count_if(gram.row(a).subspan(a + 1), passes);
  require_pair_memory(count, memory, "lower --alpha");

  std::vector<GenePair> pairs;
  pairs.reserve(count);
  for (std::uint32_t a = 0; a < gram.genes; ++a) {
    for (std::uint32_t b = a + 1; b < gram.genes; ++b) {
      const float r = gram.row(a)[b];
      if (passes(r)) pairs.push_back({.a = a, .b = b, .beta_ab = r, .beta_ba = r});
    }
  }
  return pairs;
}

/// `listed` is in the order of its genes.
std::vector<GenePair> with_all_other_pairs(std::span<const GenePair> listed, std::size_t genes) {
  std::vector<GenePair> pairs;
  pairs.reserve(genes * (genes - 1) / 2);
  for (std::uint32_t a = 0; a < genes; ++a) {
    for (std::uint32_t b = a + 1; b < genes; ++b) {
      const bool known = !listed.empty() && listed[0].a == a && listed[0].b == b;
      pairs.push_back(known ? listed[0] : GenePair{.a = a, .b = b});
      if (known) listed = listed.subspan(1);
    }
  }
  return pairs;
}

void sort_best_first(std::vector<GenePair>& pairs, bool edges_first) {
  const auto key = [&](const GenePair& pair) {
    return std::tuple(edges_first && pair.edge(), pair.score, std::abs(pair.r), ~pair.a, ~pair.b);
  };
  tbb::parallel_sort(pairs.begin(), pairs.end(),
                     [&](const GenePair& x, const GenePair& y) { return key(x) > key(y); });
}

bool scores_by_evidence(const NetworkOptions& options) {
  return options.learner == Learner::boost && options.score == EdgeScore::evidence;
}

/// Returns what is left for the table of pairs.
std::size_t claim_network_memory(const Profiles& profiles, const NetworkOptions& options,
                                 Backend& backend) {
  const std::size_t genes = profiles.rows;
  const BoostCapacity capacity = backend.boost_capacity(genes, profiles.samples);
  std::size_t bytes = capacity.gram_bytes;
  if (options.learner == Learner::boost) {
    bytes = std::max(bytes, capacity.host_bytes) +
            bookkeeping_bytes(genes, profiles.samples, options.boost);
  }
  if (scores_by_evidence(options)) bytes += evidence_bytes(genes);
  require_network_memory(genes, bytes, options.memory, "give fewer genes");
  if (options.all_pairs)
    require_pair_memory(genes * (genes - 1) / 2, options.memory - bytes, "leave out --all-pairs");
  return options.memory - bytes;
}

}  // namespace

void validate(const NetworkOptions& options) {
  validate(options.boost);
  require_value(options.alpha > 0 && options.alpha <= 1, "--alpha", options.alpha, "in (0, 1]");
  if (options.lambda) {
    require_value(*options.lambda >= 0.001, "--lambda", *options.lambda, "at least 0.001");
    if (options.learner != Learner::lasso)
      throw InputError("--lambda is the lasso's penalty: add --learner lasso, or leave it out");
  }
}

NetworkInput prepare_network(Expression expression, Progress& progress, const std::string& subset) {
  check_shape(expression);
  progress.begin("prepare", 0);
  const std::string source = expression.source;
  const std::string label = "expression";
  NetworkInput input;
  const std::vector<std::size_t> columns =
      choose_subset(expression, label, subset, input.dropped, progress);
  if (columns.size() < min_group_samples) {
    throw InputError(fmt::format(
        "{} has only {}, and a network needs {}. {}", source, counted(columns.size(), "sample"),
        min_group_samples,
        subset.empty() ? "If its samples are in rows, add --transpose" : "Widen --subset"));
  }

  CleanRows matrix(std::move(expression), columns);
  const std::vector<std::uint32_t> rows = matrix.choose_row_of_each_gene();
  progress.note(matrix.account(label, input.dropped));
  if (rows.size() < 2)
    throw InputError(fmt::format("{}: only one gene is left, and a network needs two", source));
  input.scale = matrix.scale;
  for (const std::uint32_t row : rows) input.genes.push_back(std::move(matrix.genes[row]));
  input.profiles =
      make_profiles(rows.size(), columns.size(), [&](std::size_t gene, std::span<double> out) {
        std::ranges::copy(matrix.rows[rows[gene]].values, out.begin());
        centre(out);
      });
  return input;
}

Network learn_network(const NetworkInput& input, const NetworkOptions& options,
                      const Device& device, Progress& progress) {
  validate(options);
  const Profiles& profiles = input.profiles;
  const std::size_t memory = claim_network_memory(profiles, options, *device.backend);
  const std::unique_ptr<BoostKernels> kernels = device.backend->open_boost(profiles.rows);

  Regressions regressions;
  if (options.learner == Learner::boost) {
    progress.begin("boost", options.boost.steps);
    regressions =
        std::move(boost_networks(*kernels, {&profiles, 1}, options.boost, true, progress)[0]);
  } else {
    progress.begin("correlate", 0);
    kernels->start({&profiles, 1});
  }
  const Gram gram = kernels->gram();
  if (options.learner == Learner::lasso) {
    const double lambda = options.lambda.value_or(std::sqrt(
        std::log(static_cast<double>(profiles.rows)) / static_cast<double>(profiles.samples)));
    progress.note(fmt::format("lasso: --lambda {:.9g}", lambda));
    progress.begin("lasso", profiles.rows);
    regressions = neighbourhood_lasso(gram, lambda, progress);
  }

  progress.begin("score", 0);
  const bool tested = options.learner == Learner::correlation;
  Network network;
  std::vector<GenePair>& pairs = network.pairs;
  pairs = tested ? significant_pairs(gram, profiles.samples, options.alpha, memory)
                 : regressions.pairs();
  network.edges = std::ranges::count_if(pairs, &GenePair::edge);
  if (options.all_pairs) pairs = with_all_other_pairs(pairs, profiles.rows);
  for (GenePair& pair : pairs) {
    pair.r = gram.row(pair.a)[pair.b];
    if (tested) pair.score = std::abs(pair.r);
  }
  if (scores_by_evidence(options)) {
    const Profiles ranks = normal_scores(profiles);
    kernels->start({&ranks, 1});
    score_by_evidence(kernels->gram(), profiles.samples, regressions, pairs);
  }
  sort_best_first(pairs, !scores_by_evidence(options));

  network.log10_p.resize(tested ? pairs.size() : 0);
  tbb::parallel_for(std::size_t{0}, network.log10_p.size(), [&](std::size_t i) {
    network.log10_p[i] = log10_correlation_p(pairs[i].r, profiles.samples);
  });
  return network;
}

}  // namespace binet
