#include "binet/prepare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "prepare/covariates.hpp"
#include "prepare/ordering.hpp"
#include "prepare/pairing.hpp"
#include "prepare/selection.hpp"
#include "prepare/tissue.hpp"

namespace binet {
namespace {

/// Gives each row of both tissues its index among the distinct genes, and returns those.
std::vector<std::string> index_genes(PreparedTissue& tumor, PreparedTissue& stroma) {
  using Use = std::pair<std::string_view, std::uint32_t*>;
  std::vector<Use> uses;
  for (PreparedTissue* side : {&tumor, &stroma}) {
    side->tissue.genes.resize(side->genes.size());
    for (std::size_t row = 0; row < side->genes.size(); ++row) {
      uses.emplace_back(side->genes[row], &side->tissue.genes[row]);
    }
  }
  // A merge sort, since each tissue's genes are often in order already.
  std::ranges::stable_sort(uses, {}, &Use::first);
  std::vector<std::string> genes;
  for (const auto& [gene, index] : uses) {
    if (genes.empty() || genes.back() != gene) genes.emplace_back(gene);
    *index = static_cast<std::uint32_t>(genes.size() - 1);
  }
  return genes;
}

}  // namespace

void validate(const PrepareOptions& options) {
  require_value(options.variance_filter >= 0 && options.variance_filter < 1, "--variance-filter",
                options.variance_filter, "in [0, 1)");
  if (!options.pair_by.empty() && !options.pairs.empty())
    throw InputError("--pairs and --pair-by both say how samples pair up; give one of them");
  const Selection tumor_syntax(options.tumor_where, "--tumor-where");
  const Selection stroma_syntax(options.stroma_where, "--stroma-where");
}

PreparedPair prepare_pair(Expression tumor, Expression stroma, const PrepareOptions& options,
                          Progress& progress) {
  validate(options);
  check_shape(tumor);
  check_shape(stroma);
  progress.begin("prepare", 0);
  PreparedPair pair;
  choose_samples("tumor", tumor, options.tumor_where, pair.dropped, progress);
  choose_samples("stroma", stroma, options.stroma_where, pair.dropped, progress);
  std::vector<Patient> patients = pair_samples(tumor, stroma, options, pair.dropped, progress);
  if (patients.size() < min_samples) {
    throw InputError(fmt::format("{} and {} have {} in common, and correlations need at least {}",
                                 tumor.source, stroma.source, counted(patients.size(), "sample"),
                                 min_samples));
  }
  const CovariateSpace covariates =
      covariate_space(tumor, stroma, options.covariates, patients, pair.dropped, progress);
  pair.degrees_of_freedom = patients.size() - 2 - covariates.terms();

  const auto prepare = [&](Expression& expression, const char* side, std::size_t Patient::* column,
                           bool negate) {
    TissuePlan plan{.side = side,
                    .columns = {},
                    .variance_filter = options.variance_filter,
                    .method = options.method,
                    .negate = negate};
    for (const Patient& patient : patients) {
      plan.columns.push_back(patient.*column);
      if (!options.pair_by.empty()) expression.samples[patient.*column] = patient.name;
    }
    return prepare_tissue(std::move(expression), plan, covariates);
  };
  PreparedTissue x;
  PreparedTissue y;
  run_both(
      [&] { x = prepare(tumor, "tumor", &Patient::tumor, false); },
      [&] { y = prepare(stroma, "stroma", &Patient::stroma, options.sign == Sign::negative); });

  pair.genes = index_genes(x, y);
  for (PreparedTissue* side : {&x, &y}) {
    progress.note(side->summary);
    std::ranges::move(side->dropped, std::back_inserter(pair.dropped));
  }
  pair.tumor = std::move(x.tissue);
  pair.stroma = std::move(y.tissue);
  return pair;
}

}  // namespace binet
