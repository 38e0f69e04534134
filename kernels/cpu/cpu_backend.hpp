#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "backend.hpp"

namespace binet::cpu {

/// The instruction sets that this build has and this processor runs, fastest first.
std::vector<std::string> simd_targets();

/// `simd` is one of simd_targets(), or "auto". Work runs in the caller's oneTBB arena.
std::unique_ptr<Backend> open_backend(std::string_view simd);

}  // namespace binet::cpu
