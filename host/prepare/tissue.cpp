#include "prepare/tissue.hpp"

#include <algorithm>
#include <cstdint>

#include "core/parallel.hpp"
#include "prepare/clean_rows.hpp"
#include "prepare/profiles.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

void filter_by_variance(std::span<CleanRow> rows, std::vector<std::uint32_t> used, double share) {
  // 0.29 x 100 is a hair under 29 in binary.
  const auto count = static_cast<std::ptrdiff_t>((share * static_cast<double>(used.size())) + 1e-9);
  if (count == 0) return;
  std::ranges::nth_element(used, used.begin() + count, {},
                           [&](std::uint32_t i) { return std::pair(rows[i].squares, i); });
  for (const std::uint32_t i : std::span(used).first(count)) rows[i].fate = Fate::least_variable;
}

/// Ranks and regresses the rows as planned, and leaves them centred.
void adjust_rows(std::span<CleanRow> rows, Method method, const CovariateSpace& covariates) {
  for_each_part(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> order;
    for (CleanRow& row : rows.subspan(begin, end - begin)) {
      if (row.fate != Fate::used) continue;
      if (method == Method::spearman) replace_by_midranks(row.values, order);
      centre(row.values);
      if (!covariates.regress_out(row.values)) row.fate = Fate::explained;
    }
  });
}

}  // namespace

PreparedTissue prepare_tissue(Expression expression, const TissuePlan& plan,
                              const CovariateSpace& covariates) {
  CleanRows matrix(std::move(expression), plan.columns);
  filter_by_variance(matrix.rows, matrix.used(), plan.variance_filter);
  adjust_rows(matrix.rows, plan.method, covariates);

  PreparedTissue prepared;
  prepared.summary = matrix.account(plan.side, prepared.dropped);
  const std::vector<std::uint32_t> used = matrix.used();
  Tissue& tissue = prepared.tissue;
  tissue.scale = matrix.scale;
  tissue.samples = std::move(matrix.samples);
  tissue.profiles = make_profiles(
      used.size(), tissue.samples.size(), [&](std::size_t row, std::span<double> out) {
        std::ranges::transform(matrix.rows[used[row]].values, out.begin(),
                               [&](double value) { return plan.negate ? -value : value; });
      });
  for (const std::uint32_t i : used) {
    tissue.ids.push_back(std::move(matrix.ids[i]));
    prepared.genes.push_back(std::move(matrix.genes[i]));
  }
  return prepared;
}

}  // namespace binet
