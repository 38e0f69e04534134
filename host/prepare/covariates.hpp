#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binet/data.hpp"
#include "binet/progress.hpp"
#include "prepare/pairing.hpp"

namespace binet {

/// The space that clinical columns span, beyond the mean: an orthonormal basis of centred vectors.
class CovariateSpace {
 public:
  /// Adds a term, unless the earlier ones already span it.
  void add(std::vector<double> term);
  /// A column of numbers is one term, and a column of text has a term for each further level.
  /// Returns how it was read, for the log. Messages name `option`.
  std::string add_column(std::string_view name, std::span<const std::string_view> cells,
                         std::string_view option);

  [[nodiscard]] const std::vector<std::vector<double>>& basis() const { return basis_; }
  [[nodiscard]] std::size_t terms() const { return basis_.size(); }

  /// Leaves the residuals of a centred row, and returns whether anything is left of it.
  [[nodiscard]] bool regress_out(std::span<double> row) const;

 private:
  std::vector<std::vector<double>> basis_;
};

/// Builds the space of the named columns, after removing the patients who lack a value in one.
CovariateSpace covariate_space(const Expression& tumor, const Expression& stroma,
                               std::vector<std::string> names, std::vector<Patient>& patients,
                               std::vector<Dropped>& dropped, Progress& progress);

}  // namespace binet
