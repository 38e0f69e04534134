#include "prepare/covariates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string_view>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "prepare/clinical.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

constexpr std::size_t max_terms = 1000;

/// One clinical column, by sample id, from the tables of both tissues.
class Covariate {
 public:
  Covariate(const Expression& tumor, const Expression& stroma, std::string name)
      : tumor_(&tumor), stroma_(&stroma), name_(std::move(name)) {
    for (const Clinical* table : {&tumor.clinical, &stroma.clinical}) {
      const Clinical::Column* column = find_column(*table, name_);
      for (std::size_t i = 0; column != nullptr && i < table->samples.size(); ++i) {
        if (!column->cells.at(i).empty()) cells_.emplace(table->samples[i], column->cells[i]);
      }
    }
    if (cells_.empty()) {
      require_column(tumor.clinical.columns.empty() ? stroma.clinical : tumor.clinical, name_,
                     "--covariates");
      throw InputError(fmt::format("--covariates: column {} has no values", shown(name_)));
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Empty if missing. The patient may go by either sample's id.
  [[nodiscard]] std::string_view cell(const Patient& patient) const {
    auto found = cells_.find(tumor_->samples[patient.tumor]);
    if (found == cells_.end()) found = cells_.find(stroma_->samples[patient.stroma]);
    return found == cells_.end() ? std::string_view() : found->second;
  }

 private:
  const Expression* tumor_;
  const Expression* stroma_;
  std::string name_;
  std::map<std::string_view, std::string_view> cells_;
};

void drop_incomplete(const Covariate& covariate, const Expression& tumor, const Expression& stroma,
                     std::vector<Patient>& patients, std::vector<Dropped>& dropped,
                     Progress& progress) {
  std::vector<std::string> ids;
  Dropped entry{.source = "",
                .kind = "sample",
                .id = "",
                .action = "dropped",
                .reason = "no value for covariate " + covariate.name()};
  const auto record = [&](std::string_view side, const std::string& id) {
    entry.source = side;
    entry.id = id;
    dropped.push_back(entry);
  };
  std::erase_if(patients, [&](const Patient& patient) {
    if (!covariate.cell(patient).empty()) return false;
    record("tumor", ids.emplace_back(tumor.samples[patient.tumor]));
    record("stroma", stroma.samples[patient.stroma]);
    return true;
  });
  if (ids.empty()) return;
  const std::string fact = fmt::format("{} with no value for {}: {}", counted(ids.size(), "sample"),
                                       shown(covariate.name()), examples(ids));
  if (patients.size() < min_samples) {
    throw InputError(
        fmt::format("--covariates leaves under {} samples. The clinical table's first "
                    "column must hold the sample ids; there are {}",
                    min_samples, fact));
  }
  progress.note("left out " + fact);
}

}  // namespace

void CovariateSpace::add(std::vector<double> term) {
  const auto [least, greatest] = std::ranges::minmax(term);
  if (least == greatest) return;
  const double size = std::max(greatest, -least);
  for (double& value : term) value /= size;
  centre(term);
  // The second pass removes what rounding left in the first.
  if (!regress_out(term) || !regress_out(term)) return;
  const double norm = std::sqrt(inner_product(term, term));
  for (double& value : term) value /= norm;
  basis_.push_back(std::move(term));
}

std::string CovariateSpace::add_column(std::string_view name,
                                       std::span<const std::string_view> cells,
                                       std::string_view option) {
  std::vector<double> numbers;
  std::string_view text;
  for (const std::string_view cell : cells) {
    if (const std::optional<double> number = parse_number(cell)) {
      numbers.push_back(*number);
    } else {
      text = cell;
    }
  }
  if (text.empty()) {
    add(numbers);
    return "a number";
  }
  if (!numbers.empty()) {
    throw InputError(
        fmt::format("{}: column {} mixes numbers such as {:g} with text such as {}. Make each cell "
                    "a number or NA, or make them all text",
                    option, shown(name), numbers[0], shown(text)));
  }
  const std::set<std::string_view> levels(cells.begin(), cells.end());
  if (terms() + levels.size() > max_terms) {
    throw InputError(fmt::format("{}: column {} has {}, and the limit is {} terms in all", option,
                                 shown(name), counted(levels.size(), "level"), grouped(max_terms)));
  }
  std::vector<double> indicator(cells.size());
  for (const std::string_view level : levels) {
    std::ranges::transform(cells, indicator.begin(),
                           [&](std::string_view cell) { return cell == level ? 1 : 0; });
    add(indicator);
  }
  return counted(levels.size(), "level");
}

bool CovariateSpace::regress_out(std::span<double> row) const {
  constexpr double least_share_of_squares = 1e-16;
  if (basis_.empty()) return true;
  const double before = inner_product(row, row);
  for (const std::vector<double>& axis : basis_) {
    const double along = inner_product(row, axis);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] -= along * axis[i];
  }
  return inner_product(row, row) > least_share_of_squares * before;
}

CovariateSpace covariate_space(const Expression& tumor, const Expression& stroma,
                               std::vector<std::string> names, std::vector<Patient>& patients,
                               std::vector<Dropped>& dropped, Progress& progress) {
  std::ranges::sort(names, {},
                    lowercase);  // so that rounding does not depend on how they were listed
  std::vector<Covariate> covariates;
  covariates.reserve(names.size());
  for (std::string& name : names) covariates.emplace_back(tumor, stroma, std::move(name));
  for (const Covariate& covariate : covariates) {
    drop_incomplete(covariate, tumor, stroma, patients, dropped, progress);
  }
  CovariateSpace space;
  for (const Covariate& covariate : covariates) {
    std::vector<std::string_view> cells(patients.size());
    std::ranges::transform(patients, cells.begin(),
                           [&](const Patient& patient) { return covariate.cell(patient); });
    const std::string reading = space.add_column(covariate.name(), cells, "--covariates");
    progress.note(fmt::format("regressing out {} as {}", shown(covariate.name()), reading));
  }
  if (patients.size() < min_samples + space.terms()) {
    throw InputError(
        fmt::format("--covariates has {}, which need at least {} samples; there are {}",
                    counted(space.terms(), "term"), min_samples + space.terms(), patients.size()));
  }
  return space;
}

}  // namespace binet
