// netSAM: the genes whose connections differ between cases and controls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/network.hpp"
#include "binet/prepare.hpp"

namespace binet {

inline constexpr std::size_t min_network_genes = 20;

/// Conditions are comparisons joined by &, such as "er=1 & age<50".
struct ContrastOptions {
  std::string name = "cohort";
  std::string cases;     ///< a condition; empty if each group has a matrix of its own
  std::string controls;  ///< without it, those for whom `cases` is false
  std::string subset;
  std::string pair_by;            ///< a clinical column that names each sample's patient
  std::vector<SamplePair> pairs;  ///< a case sample and its control; else equal ids pair up
  double max_t_p = 0.01;
  double fold_change = 2;
  std::size_t top_genes = 0;  ///< takes so many with the least p in place of those two criteria
};

struct GeneTest {
  double log2_fold_change = 0;  ///< cases over controls
  double log10_p = 0;           ///< of Student's t-test
};

/// Columns are the cases and then the controls, each in the byte order of their ids.
struct Groups {
  /// The two columns of a patient who is in both groups.
  struct Twins {
    std::uint32_t case_column;
    std::uint32_t control_column;
  };

  std::size_t cases = 0;
  std::size_t controls = 0;
  std::vector<Twins> twins;
  std::vector<double> values;  ///< genes x columns, on a log2 scale; NaN is a gap

  [[nodiscard]] std::size_t columns() const { return cases + controls; }
  [[nodiscard]] std::size_t genes() const { return values.size() / columns(); }
  [[nodiscard]] std::span<const double> row(std::size_t gene) const {
    return {values.data() + (gene * columns()), columns()};
  }
};

/// Two groups of one cohort, and the genes that differ between them.
struct Contrast {
  std::string name;
  std::vector<std::string> genes;  ///< in byte order
  Groups groups;
  std::vector<GeneTest> tests;              ///< of each gene
  std::vector<std::uint32_t> differential;  ///< the genes of the networks, ascending
  double least_log2_fold_change = 0;        ///< that they had to pass
  Scale scale = Scale::log2;                ///< the scale that the input was taken to have
  std::vector<Dropped> dropped;
};

/// Throws InputError if the options make no sense for any data.
void validate(const ContrastOptions& options);

/// `matrices` is one matrix with a clinical table, or the cases' and the controls'. Throws
/// InputError if a group is too small or too few genes differ. The result does not depend on the
/// order of the inputs' rows or samples.
Contrast prepare_contrast(std::vector<Expression> matrices, const ContrastOptions& options,
                          Progress& progress);

struct NetsamOptions {
  BoostOptions boost;
  std::size_t permutations = 200;
  std::size_t min_degree = 5;  ///< of a hub
  double alpha = 0.01;         ///< a hub's greatest p
  double damping = 0.5;        ///< GeneRank's d
  std::size_t top = 10;        ///< hubs by each ranking, of which the signature is the overlap
  /// Known genes. With any, netSAM's ranking is compared with the t-test's and the lasso's.
  std::vector<std::string> reference;
  bool baselines = false;       ///< makes those rankings even without
  std::size_t list_size = 100;  ///< of each ranking
  std::size_t resamples = 20;   ///< for the spread of the overlaps
  std::uint64_t seed = 1;
  std::size_t memory = std::size_t{4} << 30;  ///< bytes of host memory, beyond the contrasts'
};

/// An edge of just one group's network. Genes are positions in Contrast::differential.
struct DifferentialEdge {
  std::uint32_t a;
  std::uint32_t b;
  int sign;  ///< +1 in the cases only, -1 in the controls only
  double case_score;
  double control_score;
};

struct NetworkGene {
  std::size_t degree = 0;
  double rewiring = 0;
  double shuffled_mean = 0;  ///< NaN without permutations, like the next three
  double shuffled_p99 = 0;
  double p = 0;
  double log10_q = 0;
  double generank = 0;
  bool hub = false;
  bool signature = false;
};

struct RankedGene {
  std::uint32_t gene;  ///< of Contrast::genes
  double value;        ///< its GeneRank, its -log10 p, or the penalty at which it enters the lasso
};

/// Of a ranking's first genes with the reference.
struct Overlap {
  std::size_t genes = 0;
  double log10_p = 0;
  double resampled_mean = 0;  ///< NaN without resamples
  double resampled_sd = 0;
};

struct Ranking {
  std::string method;
  std::vector<RankedGene> genes;  ///< best first
  std::vector<Overlap> overlaps;  ///< for the first 1, 2, ... of them, given a reference
};

struct DifferentialNetwork {
  std::vector<NetworkGene> genes;       ///< one for each of Contrast::differential
  std::vector<DifferentialEdge> edges;  ///< by their genes
  std::size_t case_edges = 0;           ///< shared ones included
  std::size_t control_edges = 0;
  std::size_t hubs = 0;
  double expected_hubs = 0;         ///< the mean with shuffled labels; NaN without permutations
  std::size_t reference_genes = 0;  ///< that the cohort measures
  std::vector<Ranking> rankings;
};

struct NetsamResult {
  std::vector<DifferentialNetwork> networks;  ///< one for each contrast
  /// In every cohort, whatever the letter case, as the first one spells them.
  std::vector<std::string> common_hubs;
  std::vector<std::string> common_signature;
};

/// Throws InputError if the options make no sense for any data.
void validate(const NetsamOptions& options);

/// Throws InputError if netsam() would refuse these contrasts on the device.
void validate(std::span<const Contrast> contrasts, const NetsamOptions& options,
              const Device& device);

/// About the size of the work, as open_device() takes it.
double netsam_multiply_adds(std::span<const Contrast> contrasts, const NetsamOptions& options);

NetsamResult netsam(std::span<const Contrast> contrasts, const NetsamOptions& options,
                    const Device& device, Progress& progress);

}  // namespace binet
