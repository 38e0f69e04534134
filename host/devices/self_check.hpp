#pragma once

#include "backend.hpp"

namespace binet {

/// Runs every kernel on a small problem of awkward size, and compares with the portable CPU code.
/// Throws std::runtime_error, naming the kernel, unless all results are identical.
void check_against_cpu(Backend& backend);

}  // namespace binet
