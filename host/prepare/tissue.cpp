#include "prepare/tissue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "binet/error.hpp"
#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "prepare/ordering.hpp"
#include "prepare/scaling.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

enum class Fate : std::uint8_t {
  used,
  no_gene,
  too_many_gaps,
  constant,
  least_variable,
  explained
};
constexpr std::array<std::string_view, 6> reasons = {
    "",         "no gene in the annotation", "over 20% missing",
    "constant", "under the variance filter", "explained by the covariates"};

struct Row {
  std::span<double> values;  ///< the chosen samples, at the start of the row's own storage
  Fate fate = Fate::used;
  std::size_t gaps = 0;
  double squares = 0;  ///< about the mean
};

/// Moves the chosen samples to the front of `stored`, and fills their gaps with the median.
Row clean_row(std::span<double> stored, std::span<const std::size_t> columns,
              std::vector<double>& scratch) {
  constexpr double least_squares = 1e-200;
  scratch.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) scratch[i] = stored[columns[i]];
  Row row{.values = stored.first(columns.size())};
  std::ranges::copy(scratch, row.values.begin());

  const auto is_gap = [](double value) { return std::isnan(value); };
  row.gaps = std::erase_if(scratch, is_gap);
  if (row.gaps * 5 > columns.size()) {
    row.fate = Fate::too_many_gaps;
    return row;
  }
  const bool constant = std::ranges::adjacent_find(scratch, std::not_equal_to()) == scratch.end();
  if (row.gaps > 0) {
    std::ranges::replace_if(row.values, is_gap, median(scratch));
    scratch.assign(row.values.begin(), row.values.end());
  }
  centre(scratch);
  row.squares = inner_product(scratch, scratch);
  if (constant || row.squares < least_squares) row.fate = Fate::constant;
  return row;
}

std::vector<std::uint32_t> used_rows(std::span<const Row> rows) {
  std::vector<std::uint32_t> used;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    if (rows[i].fate == Fate::used) used.push_back(i);
  }
  return used;
}

void filter_by_variance(std::span<Row> rows, double share) {
  std::vector<std::uint32_t> used = used_rows(rows);
  // 0.29 x 100 is a hair under 29 in binary.
  const auto count = static_cast<std::ptrdiff_t>((share * static_cast<double>(used.size())) + 1e-9);
  if (count == 0) return;
  std::ranges::nth_element(used, used.begin() + count, {},
                           [&](std::uint32_t i) { return std::pair(rows[i].squares, i); });
  for (const std::uint32_t i : std::span(used).first(count)) rows[i].fate = Fate::least_variable;
}

/// Ranks and regresses the rows as planned, and leaves them centred.
void adjust_rows(std::span<Row> rows, Method method, const CovariateSpace& covariates) {
  for_each_part(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> order;
    for (Row& row : rows.subspan(begin, end - begin)) {
      if (row.fate != Fate::used) continue;
      if (method == Method::spearman) replace_by_midranks(row.values, order);
      centre(row.values);
      if (!covariates.regress_out(row.values)) row.fate = Fate::explained;
      row.squares = inner_product(row.values, row.values);
    }
  });
}

Profiles make_profiles(std::span<const Row> rows, std::span<const std::uint32_t> used,
                       bool negate) {
  Profiles profiles{.rows = used.size(), .samples = rows[used[0]].values.size(), .values = {}};
  profiles.values = large_vector<std::int32_t>(profiles.rows * profiles.stride());
  const double unit = std::ldexp(negate ? -1 : 1, Profiles::fraction_bits);
  for_each_part(used.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const Row& row = rows[used[index]];
      const double factor = unit / std::sqrt(row.squares);
      std::ranges::transform(row.values, profiles.row(index), [&](double value) {
        return static_cast<std::int32_t>(std::lrint(value * factor));
      });
    }
  });
  return profiles;
}

/// Lists each dropped or filled row, and returns their counts in words.
std::string account_for(std::span<const Row> rows, std::span<const std::string> ids,
                        const std::string& side, std::vector<Dropped>& dropped) {
  std::array<std::size_t, reasons.size()> counts{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool used = rows[i].fate == Fate::used;
    if (used && rows[i].gaps == 0) continue;
    const auto fate = static_cast<std::size_t>(rows[i].fate);
    ++counts.at(fate);
    dropped.push_back({.source = side,
                       .kind = "row",
                       .id = ids[i],
                       .action = used ? "filled" : "dropped",
                       .reason = used ? fmt::format("{} missing; set to the median", rows[i].gaps)
                                      : std::string(reasons.at(fate))});
  }
  std::string text;
  for (std::size_t fate = 1; fate < counts.size(); ++fate) {
    if (counts.at(fate) == 0) continue;
    text += fmt::format("; dropped {} ({})", grouped(counts.at(fate)), reasons.at(fate));
  }
  if (counts[0] > 0) text += fmt::format("; filled gaps in {}", grouped(counts[0]));
  return text;
}

}  // namespace

PreparedTissue prepare_tissue(Expression expression, const TissuePlan& plan,
                              const CovariateSpace& covariates) {
  PreparedTissue prepared;
  Tissue& tissue = prepared.tissue;
  const std::vector<std::uint32_t> order = canonical_rows(expression);
  std::vector<std::string> ids = distinct_ids(expression, order);
  tissue.scale = resolve_scale(expression);
  convert_to_log2(expression, tissue.scale, order);

  std::vector<std::string>& genes = expression.genes.empty() ? expression.rows : expression.genes;
  std::vector<Row> rows(order.size());
  for_each_part(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<double> scratch;
    for (std::size_t i = begin; i < end; ++i) {
      rows[i] = genes[order[i]].empty()
                    ? Row{.values = {}, .fate = Fate::no_gene}
                    : clean_row(expression.row(order[i]), plan.columns, scratch);
    }
  });
  filter_by_variance(rows, plan.variance_filter);
  adjust_rows(rows, plan.method, covariates);

  const std::vector<std::uint32_t> used = used_rows(rows);
  const std::string changes = account_for(rows, ids, plan.side, prepared.dropped);
  if (used.empty())
    throw InputError(fmt::format("{}: no row is left{}", expression.source, changes));
  prepared.summary =
      fmt::format("{}: scale {} ({}); using {} of {}{}", plan.side, name_of(tissue.scale),
                  expression.scale == Scale::automatic ? "detected" : "stated",
                  grouped(used.size()), counted(rows.size(), "row"), changes);

  tissue.profiles = make_profiles(rows, used, plan.negate);
  for (const std::uint32_t i : used) {
    tissue.ids.push_back(std::move(ids[i]));
    prepared.genes.push_back(std::move(genes[order[i]]));
  }
  for (const std::size_t column : plan.columns)
    tissue.samples.push_back(expression.samples[column]);
  return prepared;
}

}  // namespace binet
