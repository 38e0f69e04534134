#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "binet/prepare.hpp"
#include "prepare/covariates.hpp"

namespace binet {

struct TissuePlan {
  std::string side;                  ///< "tumor" or "stroma"
  std::vector<std::size_t> columns;  ///< the samples to use, in order
  double variance_filter = 0;
  Method method = Method::pearson;
  bool negate = false;
};

struct PreparedTissue {
  Tissue tissue;                   ///< without its gene indices
  std::vector<std::string> genes;  ///< one per row
  std::vector<Dropped> dropped;
  std::string summary;  ///< for the log
};

/// Scales, cleans and filters the rows of one tissue, and turns the rest into profiles.
PreparedTissue prepare_tissue(Expression expression, const TissuePlan& plan,
                              const CovariateSpace& covariates);

}  // namespace binet
