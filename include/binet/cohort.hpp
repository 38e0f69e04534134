#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/progress.hpp"

namespace binet {

struct GeneSet {
  std::string name;
  std::vector<std::string> genes;  ///< repeats and letter case do not matter
  std::string description = {};
};

/// Sets whose random counterparts are drawn from the same genes.
struct SetCollection {
  std::vector<GeneSet> sets;
  std::vector<std::string> universe;  ///< with none, all of a cohort's genes
};

struct CohortOptions {
  std::string name = "cohort";
  std::string time;   ///< a clinical column
  std::string event;  ///< a clinical column
  /// The cell that marks an event. Without it, the column must have one of the usual codings.
  std::string event_value;
  std::string subset;                ///< comparisons joined by &, such as "er=1 & age<50"
  double min_coverage = 0.5;         ///< the share of a set's genes that must be measured
  std::vector<std::string> adjust;   ///< clinical columns for a second Cox model
  std::vector<GeneSet> adjust_sets;  ///< each adds its genes' median to that model
};

struct Outcome {
  double time = 0;
  bool event = false;
};

/// Patients with an outcome, in the byte order of their ids, and one row for each gene.
struct Cohort {
  std::string name;
  std::vector<std::string> patients;
  std::vector<Outcome> outcomes;
  std::vector<std::string> genes;  ///< in lower case, and in byte order
  std::vector<double> values;      ///< genes x patients, on a log2 scale
  double min_coverage = 0.5;

  /// The patients who have every covariate, and the covariates' terms for them. None if unadjusted.
  std::vector<std::uint32_t> adjusted_patients;
  std::vector<std::vector<double>> adjustment_terms;

  Scale scale = Scale::log2;  ///< the scale that the input was taken to have
  std::vector<Dropped> dropped;

  [[nodiscard]] std::span<const double> row(std::size_t gene) const {
    return {values.data() + (gene * patients.size()), patients.size()};
  }
};

/// Throws InputError if the options make no sense for any data.
void validate(const CohortOptions& options);

/// Chooses the patients, converts to log2, and takes each gene's most variable row.
/// The result does not depend on the order of the input's rows or samples.
Cohort prepare_cohort(Expression expression, const CohortOptions& options, Progress& progress);

}  // namespace binet
