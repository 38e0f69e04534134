#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "binet/prepare.hpp"

namespace binet {

/// The two columns that belong to one patient.
struct Patient {
  std::size_t tumor;
  std::size_t stroma;
};

/// Joins the samples by `pairs`, or else by equal ids, in the byte order of the tumor samples.
/// Samples left over are named in a note and in `dropped`. No overlap is an InputError.
std::vector<Patient> pair_samples(const Expression& tumor, const Expression& stroma,
                                  std::span<const SamplePair> pairs, std::vector<Dropped>& dropped,
                                  Progress& progress);

}  // namespace binet
