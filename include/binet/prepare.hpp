#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/progress.hpp"

namespace binet {

enum class Method : std::uint8_t { pearson, spearman };
enum class Sign : std::uint8_t { positive, negative };

struct SamplePair {
  std::string tumor;
  std::string stroma;
};

struct PrepareOptions {
  double variance_filter = 0.2;  ///< the share of each side's rows to drop, least variable first
  Method method = Method::pearson;
  Sign sign = Sign::positive;           ///< negative negates the stroma profiles
  std::vector<std::string> covariates;  ///< clinical columns to regress out of every row
  std::vector<SamplePair> pairs;        ///< with none, samples pair up by equal ids
  std::string pair_by = {};  ///< a clinical column that names the patient, in place of pairs
  /// Comparisons joined by &, which choose each side's samples by their clinical columns.
  std::string tumor_where = {};
  std::string stroma_where = {};
};

/// Throws InputError if the options make no sense for any data.
void validate(const PrepareOptions& options);

/// Pairs the samples, converts to log2, filters the rows and turns them into profiles.
/// The result does not depend on the order of the inputs' rows or samples.
PreparedPair prepare_pair(Expression tumor, Expression stroma, const PrepareOptions& options,
                          Progress& progress);

}  // namespace binet
