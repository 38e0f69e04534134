#pragma once

#include <cstddef>
#include <memory>

#include "backend.hpp"
#include "cpu/simd.hpp"

namespace binet::cpu {

/// As Backend::load_cohort.
std::unique_ptr<CohortKernels> load_cohort(const SimdKernels& simd, const CohortView& cohort,
                                           std::size_t host_bytes);

}  // namespace binet::cpu
