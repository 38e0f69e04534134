#include "prepare/clean_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "binet/error.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "prepare/ordering.hpp"
#include "prepare/scaling.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

constexpr std::array<std::string_view, 8> reasons = {"",
                                                     "no gene in the annotation",
                                                     "over 20% missing",
                                                     "constant",
                                                     "under the variance filter",
                                                     "explained by the covariates",
                                                     "not its gene's most variable row",
                                                     "constant in one group"};

/// Moves the chosen samples to the front of `stored`, and fills their gaps with the median.
CleanRow clean_row(std::span<double> stored, std::span<const std::size_t> columns, Gaps gaps,
                   std::vector<double>& scratch) {
  constexpr double least_squares = 1e-200;
  scratch.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) scratch[i] = stored[columns[i]];
  CleanRow row{.values = stored.first(columns.size())};
  std::ranges::copy(scratch, row.values.begin());

  const auto is_gap = [](double value) { return std::isnan(value); };
  row.gaps = std::erase_if(scratch, is_gap);
  if (row.gaps * 5 > columns.size()) {
    row.fate = Fate::too_many_gaps;
    return row;
  }
  const bool constant = std::ranges::adjacent_find(scratch, std::not_equal_to()) == scratch.end();
  if (row.gaps > 0) {
    const double filling = median(scratch);
    scratch.assign(row.values.begin(), row.values.end());
    std::ranges::replace_if(scratch, is_gap, filling);
    if (gaps == Gaps::fill) std::ranges::copy(scratch, row.values.begin());
  }
  centre(scratch);
  row.squares = inner_product(scratch, scratch);
  if (constant || row.squares < least_squares) row.fate = Fate::constant;
  return row;
}

}  // namespace

CleanRows::CleanRows(Expression expression, std::span<const std::size_t> columns, Gaps gaps)
    : rows(expression.rows.size()),
      scale(resolve_scale(expression)),
      scale_stated(expression.scale != Scale::automatic),
      storage_(std::move(expression)) {
  const std::vector<std::uint32_t> order = canonical_rows(storage_);
  ids = distinct_ids(storage_, order);
  convert_to_log2(storage_, scale, order);
  std::vector<std::string>& names = storage_.genes.empty() ? storage_.rows : storage_.genes;
  genes.reserve(order.size());
  for (const std::uint32_t row : order) genes.push_back(std::move(names[row]));
  for (const std::size_t column : columns) samples.push_back(storage_.samples[column]);

  for_each_part(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<double> scratch;
    for (std::size_t i = begin; i < end; ++i) {
      rows[i] = genes[i].empty() ? CleanRow{.values = {}, .fate = Fate::no_gene}
                                 : clean_row(storage_.row(order[i]), columns, gaps, scratch);
    }
  });
}

std::vector<std::uint32_t> CleanRows::used() const {
  std::vector<std::uint32_t> positions;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    if (rows[i].fate == Fate::used) positions.push_back(i);
  }
  return positions;
}

std::vector<std::uint32_t> CleanRows::choose_row_of_each_gene() {
  std::vector<std::uint32_t> order = used();
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
    const auto by_gene = genes[a] <=> genes[b];
    return by_gene != 0 ? by_gene < 0 : rows[a].squares > rows[b].squares;
  });
  std::vector<std::uint32_t> chosen;
  for (const std::uint32_t row : order) {
    if (!chosen.empty() && genes[chosen.back()] == genes[row]) {
      rows[row].fate = Fate::not_chosen;
    } else {
      chosen.push_back(row);
    }
  }
  return chosen;
}

std::string CleanRows::account(const std::string& source, std::vector<Dropped>& dropped) const {
  std::array<std::size_t, reasons.size()> counts{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool in_use = rows[i].fate == Fate::used;
    if (in_use && rows[i].gaps == 0) continue;
    const auto fate = static_cast<std::size_t>(rows[i].fate);
    ++counts.at(fate);
    dropped.push_back({.source = source,
                       .kind = "row",
                       .id = ids[i],
                       .action = in_use ? "filled" : "dropped",
                       .reason = in_use ? fmt::format("{} missing; set to the median", rows[i].gaps)
                                        : std::string(reasons.at(fate))});
  }
  std::string text;
  for (std::size_t fate = 1; fate < counts.size(); ++fate) {
    if (counts.at(fate) == 0) continue;
    text += fmt::format("; dropped {} ({})", grouped(counts.at(fate)), reasons.at(fate));
  }
  if (counts[0] > 0) text += fmt::format("; filled gaps in {}", grouped(counts[0]));
  const std::size_t left = used().size();
  if (left == 0) throw InputError(fmt::format("{}: no row is left{}", storage_.source, text));
  return fmt::format("{}: scale {} ({}); using {} of {}{}", source, name_of(scale),
                     scale_stated ? "stated" : "detected", grouped(left),
                     counted(rows.size(), "row"), text);
}

}  // namespace binet
