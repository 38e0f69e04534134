// One gene network from one group of samples, and its accuracy against a known one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/device.hpp"
#include "binet/progress.hpp"

namespace binet {

inline constexpr std::size_t min_group_samples = 5;

enum class Prior : std::uint8_t { on, off };
enum class Stop : std::uint8_t { bic, fixed };

/// Componentwise L2 boosting of every gene on all others.
struct BoostOptions {
  std::size_t steps = 100;
  double step_size = 0.1;
  Prior prior = Prior::on;  ///< favours sources that keep the degrees scale-free
  Stop stop = Stop::bic;    ///< which round each target keeps: its best, or the last
};

enum class Learner : std::uint8_t { boost, lasso, correlation };
enum class EdgeScore : std::uint8_t { evidence, coefficients };

struct NetworkOptions {
  Learner learner = Learner::boost;
  BoostOptions boost;
  EdgeScore score = EdgeScore::evidence;  ///< of boosting's pairs
  std::optional<double> lambda;  ///< the lasso's penalty; without it, sqrt(log(genes) / samples)
  double alpha = 0.01;           ///< the level of the correlation t-test
  bool all_pairs = false;        ///< else those with a coefficient
  std::size_t memory = std::size_t{4} << 30;  ///< bytes of host memory, beyond the input's
};

/// One row for each gene, in byte order.
struct NetworkInput {
  std::vector<std::string> genes;
  Profiles profiles;
  Scale scale = Scale::log2;  ///< the scale that the input was taken to have
  std::vector<Dropped> dropped;
};

struct GenePair {
  std::uint32_t a = 0;  ///< the earlier gene
  std::uint32_t b = 0;
  double beta_ab = 0;  ///< b's coefficient in a's regression
  double beta_ba = 0;
  double score = 0;
  float r = 0;

  [[nodiscard]] bool edge() const { return beta_ab != 0 && beta_ba != 0; }
};

struct Network {
  std::vector<GenePair> pairs;  ///< best first
  std::vector<double> log10_p;  ///< of each pair's t-test, from that learner only
  std::size_t edges = 0;
};

/// Each throws InputError if the options make no sense for any data.
void validate(const BoostOptions& options);
void validate(const NetworkOptions& options);

/// Takes the samples for which `subset` holds, converts to log2, and takes each gene's most
/// variable row. The result does not depend on the order of the input's rows or samples.
NetworkInput prepare_network(Expression expression, Progress& progress,
                             const std::string& subset = "");

/// About the size of one network's work, as open_device() takes it.
double network_multiply_adds(std::size_t genes, std::size_t samples, std::size_t steps);

Network learn_network(const NetworkInput& input, const NetworkOptions& options,
                      const Device& device, Progress& progress);

/// Genes are numbers, in either order. Pairs rank by `score`, then by `tie_break`.
struct RankedPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  double score = 0;
  double tie_break = 0;
};

/// Of calling the best `pairs` edges.
struct CurvePoint {
  double score;  ///< of the last of them; NaN for the pairs that were not ranked
  std::size_t pairs;
  std::size_t true_edges;
  double recall;
  double false_positive_rate;
  double precision;
};

struct Accuracy {
  std::size_t genes = 0;
  std::size_t pairs = 0;
  std::size_t ranked = 0;
  std::size_t true_edges = 0;
  double auroc = 0;
  double aupr = 0;                ///< average precision
  std::vector<CurvePoint> curve;  ///< wherever it turns
};

/// Scores a ranking on the undirected pairs of `genes` genes. A repeated pair counts at its best
/// rank, a gene with itself not at all, and the pairs that are not ranked tie for the last place.
/// Throws InputError if no pair, or every pair, is true.
Accuracy evaluate(std::vector<RankedPair> ranking, std::vector<RankedPair> truth,
                  std::size_t genes);

}  // namespace binet
