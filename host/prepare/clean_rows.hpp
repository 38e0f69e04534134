// The steps that every analysis of a matrix starts with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"

namespace binet {

enum class Fate : std::uint8_t {
  used,
  no_gene,
  too_many_gaps,
  constant,
  least_variable,
  explained,
  not_chosen,
  constant_in_group
};

enum class Gaps : std::uint8_t { fill, keep };

struct CleanRow {
  std::span<double> values;  ///< of the chosen samples
  Fate fate = Fate::used;
  std::size_t gaps = 0;
  double squares = 0;  ///< about the mean
};

/// A matrix in canonical order and on a log2 scale, cut to some samples, with its gaps filled.
/// Later steps may change a row's values and fate.
class CleanRows {
 public:
  CleanRows(Expression expression, std::span<const std::size_t> columns, Gaps gaps = Gaps::fill);

  [[nodiscard]] std::vector<std::uint32_t> used() const;

  /// Keeps each gene's most variable row in use, and returns those in the order of their genes.
  std::vector<std::uint32_t> choose_row_of_each_gene();

  /// Lists each dropped or filled row, and returns a line for the log. No row left is an
  /// InputError.
  std::string account(const std::string& source, std::vector<Dropped>& dropped) const;

  std::vector<CleanRow> rows;
  std::vector<std::string> ids;    ///< distinct
  std::vector<std::string> genes;  ///< empty where a row has none
  std::vector<std::string> samples;
  Scale scale;
  bool scale_stated;

 private:
  Expression storage_;
};

}  // namespace binet
