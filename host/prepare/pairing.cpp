#include "prepare/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "binet/error.hpp"
#include "core/wording.hpp"
#include "prepare/ordering.hpp"
#include "prepare/partners.hpp"
#include "prepare/sample_ids.hpp"
#include "prepare/selection.hpp"

namespace binet {
namespace {

std::vector<std::string> ids_in(const SampleColumns& columns) {
  std::vector<std::string> ids;
  for (const auto& [id, column] : columns) ids.emplace_back(id);
  return ids;
}

[[noreturn]] void refuse_no_pairs(const Expression& tumor, const Expression& stroma,
                                  std::span<const SamplePair> pairs) {
  Progress silent;
  std::string advice =
      "Samples pair up by equal ids; if theirs differ, list them with --pairs, or name a clinical "
      "column with --pair-by. If a file has its samples in rows, add --transpose";
  if (!pairs.empty()) {
    advice = fmt::format("--pairs lists a tumor and then a stroma sample, such as {}, {}",
                         shown(pairs.back().tumor), shown(pairs.back().stroma));
  } else if (!named_partners(tumor.rows, stroma.samples, silent).empty() ||
             !named_partners(stroma.rows, tumor.samples, silent).empty()) {
    advice = "One file has its samples in rows: import that one with --transpose";
  }
  throw InputError(fmt::format("no common samples: {} has {}, and {} has {}. {}", tumor.source,
                               examples(tumor.samples, 3), stroma.source,
                               examples(stroma.samples, 3), advice));
}

/// `columns` rise.
void keep_columns(Expression& expression, std::span<const std::size_t> columns) {
  std::size_t next = 0;
  for (std::size_t row = 0; row < expression.rows.size(); ++row) {
    for (const std::size_t column : columns)
      expression.values[next++] = expression.row(row)[column];
  }
  expression.values.resize(next);
  std::vector<std::string> samples(columns.size());
  std::ranges::transform(columns, samples.begin(),
                         [&](std::size_t column) { return expression.samples[column]; });
  expression.samples = std::move(samples);
}

}  // namespace

void leave_out(std::string_view side, const SampleColumns& columns, const std::string& reason,
               std::vector<Dropped>& dropped, Progress& progress) {
  if (columns.empty()) return;
  std::vector<std::string> ids;
  for (const auto& [id, column] : columns) {
    dropped.push_back({.source = std::string(side),
                       .kind = "sample",
                       .id = ids.emplace_back(id),
                       .action = "dropped",
                       .reason = reason});
  }
  progress.note(fmt::format("{}: left out {} with {}: {}", side, counted(ids.size(), "sample"),
                            reason, examples(ids)));
}

SampleColumns filled_columns(std::string_view side, const Expression& expression,
                             std::vector<Dropped>& dropped, Progress& progress) {
  SampleColumns filled;
  SampleColumns empty;
  for (std::size_t i = 0; i < expression.samples.size(); ++i) {
    (has_values(expression, i) ? filled : empty).emplace(expression.samples[i], i);
  }
  if (filled.empty()) throw InputError(fmt::format("{} holds no value at all", expression.source));
  leave_out(side, empty, "no values", dropped, progress);
  return filled;
}

void choose_samples(std::string_view side, Expression& expression, const std::string& where,
                    std::vector<Dropped>& dropped, Progress& progress) {
  if (where.empty()) return;
  const std::string option = fmt::format("--{}-where", side);
  const std::vector<std::optional<bool>> verdicts =
      Selection(where, option).evaluate(expression.clinical, progress);
  const auto rows = match_spelling(expression.samples, expression.clinical.samples);
  std::vector<std::size_t> chosen;
  SampleColumns others;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] && verdicts[*rows[i]] == true) {
      chosen.push_back(i);
    } else {
      others.emplace(expression.samples[i], i);
    }
  }
  if (chosen.empty()) {
    throw InputError(fmt::format(
        "{} {} matches none of the {} of {}. binet import shows its columns and their values",
        option, shown(where), counted(rows.size(), "sample"), expression.source));
  }
  leave_out(side, others, "no place in " + option, dropped, progress);
  keep_columns(expression, chosen);
}

std::vector<Patient> pair_samples(const Expression& tumor, const Expression& stroma,
                                  const PrepareOptions& options, std::vector<Dropped>& dropped,
                                  Progress& progress) {
  SampleColumns tumor_left = filled_columns("tumor", tumor, dropped, progress);
  SampleColumns stroma_left = filled_columns("stroma", stroma, dropped, progress);
  const std::vector<std::string> x = ids_in(tumor_left);
  const std::vector<std::string> y = ids_in(stroma_left);
  std::vector<SampleMatch> partners;
  if (!options.pair_by.empty()) {
    partners = partners_by_column(x, tumor.clinical, y, stroma.clinical, options.pair_by, progress);
  } else if (!options.pairs.empty()) {
    partners = listed_partners(x, y, options.pairs, progress);
  } else {
    partners = named_partners(x, y, progress);
  }
  if (partners.empty()) refuse_no_pairs(tumor, stroma, options.pairs);

  std::ranges::sort(partners, {}, &SampleMatch::patient);
  std::vector<Patient> patients(partners.size());
  std::ranges::transform(partners, patients.begin(), [&](const SampleMatch& pair) {
    return Patient{.tumor = tumor_left.extract(x[pair.tumor]).mapped(),
                   .stroma = stroma_left.extract(y[pair.stroma]).mapped(),
                   .name = pair.patient};
  });
  const std::string unmatched = "no partner in the other tissue";
  leave_out("tumor", tumor_left, unmatched, dropped, progress);
  leave_out("stroma", stroma_left, unmatched, dropped, progress);
  return patients;
}

}  // namespace binet
