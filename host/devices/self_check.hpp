#pragma once

#include "backend.hpp"
#include "binet/device.hpp"

namespace binet {

/// Runs the work's kernels on a small problem of awkward size, and compares with the portable CPU
/// code. Throws std::runtime_error, naming the kernel, unless all results are identical.
void check_against_cpu(Backend& backend, Work work);

}  // namespace binet
