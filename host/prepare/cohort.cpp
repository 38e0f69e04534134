#include "binet/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "common/large_vector.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "prepare/clean_rows.hpp"
#include "prepare/clinical.hpp"
#include "prepare/covariates.hpp"
#include "prepare/genes.hpp"
#include "prepare/join_clinical.hpp"
#include "prepare/ordering.hpp"
#include "prepare/outcomes.hpp"
#include "prepare/pairing.hpp"
#include "prepare/sample_ids.hpp"
#include "prepare/selection.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

/// Where the cohort's patients stand in the matrix and in the clinical table.
struct Chosen {
  std::vector<std::size_t> columns;
  std::vector<std::size_t> table_rows;
};

using LeftOut = std::map<std::string, SampleColumns>;

/// Takes from `candidates` the samples that would count a patient twice, or stand in for a tumor.
void leave_out_surplus(const Clinical& table, SampleColumns& candidates, LeftOut& left_out) {
  std::vector<std::string_view> ids;
  for (const auto& [id, column] : candidates) ids.push_back(id);
  for (const auto& [id, reason] : surplus_samples(table, ids))
    left_out[reason].insert(candidates.extract(id));
}

Chosen choose_patients(const Expression& expression, const CohortOptions& options, Cohort& cohort,
                       Progress& progress) {
  const Clinical& table = expression.clinical;
  const OutcomeColumns outcomes(table, options);
  const std::vector<std::optional<bool>> selected =
      Selection(options.subset, "--subset").evaluate(table, progress);
  SampleColumns table_rows;
  for (const std::string& id : table.samples) table_rows.emplace(id, table_rows.size());

  SampleColumns candidates;
  LeftOut left_out;
  std::size_t in_table = 0;
  std::size_t in_subset = 0;
  for (const auto& [id, column] :
       filled_columns(cohort.name, expression, cohort.dropped, progress)) {
    const auto row = table_rows.find(id);
    std::string reason = "no row in the clinical table";
    if (row != table_rows.end()) {
      ++in_table;
      const std::optional<bool> verdict = selected[row->second];
      reason = verdict ? "no place in the subset" : "no value for the subset";
      if (verdict == true) {
        ++in_subset;
        reason = "no time or no event status";
        if (outcomes.at(row->second)) {
          candidates.emplace(id, column);
          continue;
        }
      }
    }
    left_out[reason].emplace(id, column);
  }

  if (in_table == 0) refuse_unrelated_table(expression, "the clinical table", table);
  if (in_subset == 0) {
    throw InputError(fmt::format("--subset {} matches nobody among {}", shown(options.subset),
                                 counted(in_table, "patient")));
  }
  leave_out_surplus(table, candidates, left_out);
  Chosen chosen;
  for (const auto& [id, column] : candidates) {
    chosen.columns.push_back(column);
    chosen.table_rows.push_back(table_rows[id]);
    cohort.outcomes.push_back(*outcomes.at(table_rows[id]));
  }
  for (const auto& [reason, columns] : left_out)
    leave_out(cohort.name, columns, reason, cohort.dropped, progress);
  if (chosen.columns.size() < min_samples) {
    throw InputError(fmt::format("only {} with a time and an event status; at least {} are needed",
                                 counted(chosen.columns.size(), "patient"), min_samples));
  }
  if (std::ranges::none_of(cohort.outcomes, &Outcome::event)) {
    throw InputError(fmt::format("no events: by column {}, all {} are censored",
                                 shown(options.event), counted(chosen.columns.size(), "patient")));
  }
  merge_near_times(cohort.outcomes);
  progress.note(fmt::format(
      "{}: {}, {}; censored: {}", cohort.name, counted(chosen.columns.size(), "patient"),
      counted(std::ranges::count_if(cohort.outcomes, &Outcome::event), "event"),
      outcomes.censored_values()));
  return chosen;
}

void take_most_variable_rows(CleanRows& matrix, Cohort& cohort) {
  for (std::string& gene : matrix.genes) gene = lowercase(gene);
  const std::vector<std::uint32_t> rows = matrix.choose_row_of_each_gene();
  reserve_large(cohort.values, rows.size() * matrix.samples.size());
  for (const std::uint32_t row : rows) {
    cohort.genes.push_back(matrix.genes[row]);
    cohort.values.insert(cohort.values.end(), matrix.rows[row].values.begin(),
                         matrix.rows[row].values.end());
  }
}

std::vector<double> median_of_set(const GeneSet& set, const Cohort& cohort, Progress& progress) {
  const std::vector<std::string> genes = distinct_genes(set.genes);
  const std::vector<std::uint32_t> rows = measured_rows(cohort, genes);
  const std::string found = fmt::format("{} of the {} of {}", rows.size(),
                                        counted(genes.size(), "gene"), shown(set.name));
  if (rows.empty()) throw InputError("--adjust-set: the cohort measures " + found);
  progress.note(fmt::format("{}: adjusting for the median of {}", cohort.name, found));
  std::vector<double> medians;
  std::vector<double> values(rows.size());
  for (const std::uint32_t patient : cohort.adjusted_patients) {
    std::ranges::transform(rows, values.begin(),
                           [&](std::uint32_t row) { return cohort.row(row)[patient]; });
    medians.push_back(median(values));
  }
  return medians;
}

void add_adjustment(const Clinical& table, std::span<const std::size_t> table_rows,
                    CohortOptions options, Cohort& cohort, Progress& progress) {
  // So that rounding does not depend on how they were listed.
  std::ranges::sort(options.adjust, {}, lowercase);
  std::ranges::sort(options.adjust_sets, {}, &GeneSet::name);
  std::vector<const Clinical::Column*> columns(options.adjust.size());
  std::ranges::transform(options.adjust, columns.begin(), [&](const std::string& name) {
    return &require_column(table, name, "--adjust");
  });
  for (std::uint32_t patient = 0; patient < table_rows.size(); ++patient) {
    const auto lacks = [&](const Clinical::Column* column) {
      return column->cells[table_rows[patient]].empty();
    };
    if (std::ranges::none_of(columns, lacks)) cohort.adjusted_patients.push_back(patient);
  }
  if (cohort.adjusted_patients.size() < min_samples) {
    throw InputError(fmt::format("--adjust: only {} with a value in every column",
                                 counted(cohort.adjusted_patients.size(), "patient")));
  }

  CovariateSpace space;
  std::vector<std::string_view> cells(cohort.adjusted_patients.size());
  for (const Clinical::Column* column : columns) {
    std::ranges::transform(cohort.adjusted_patients, cells.begin(), [&](std::uint32_t patient) {
      return std::string_view(column->cells[table_rows[patient]]);
    });
    progress.note(fmt::format("{}: adjusting for {} as {}, in {}", cohort.name, shown(column->name),
                              space.add_column(column->name, cells, "--adjust"),
                              counted(cells.size(), "patient")));
  }
  for (const GeneSet& set : options.adjust_sets) space.add(median_of_set(set, cohort, progress));
  cohort.adjustment_terms = space.basis();
}

}  // namespace

void validate(const CohortOptions& options) {
  if (options.time.empty() || options.event.empty()) {
    throw InputError(
        "--time and --event are required: they name the clinical columns of the outcome");
  }
  require_value(options.min_coverage >= 0 && options.min_coverage <= 1, "--min-coverage",
                options.min_coverage, "in [0, 1]");
  const Selection syntax(options.subset, "--subset");
}

Cohort prepare_cohort(Expression expression, const CohortOptions& options, Progress& progress) {
  validate(options);
  check_shape(expression);
  progress.begin("prepare", 0);
  Cohort cohort;
  cohort.name = options.name;
  cohort.min_coverage = options.min_coverage;
  const Chosen chosen = choose_patients(expression, options, cohort, progress);
  const Clinical table = std::move(expression.clinical);

  CleanRows matrix(std::move(expression), chosen.columns);
  take_most_variable_rows(matrix, cohort);
  cohort.patients = matrix.samples;
  cohort.scale = matrix.scale;
  progress.note(matrix.account(cohort.name, cohort.dropped));
  if (!options.adjust.empty() || !options.adjust_sets.empty()) {
    add_adjustment(table, chosen.table_rows, options, cohort, progress);
  }
  return cohort;
}

}  // namespace binet
