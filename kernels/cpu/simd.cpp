#include "cpu/simd.hpp"

#include <cstdint>
#include <vector>

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>
// The kernels must follow it.
#include <hwy/highway.h>

#include "cpu/correlate-inl.hpp"
#include "cpu/grow-inl.hpp"

namespace binet::cpu::HWY_NAMESPACE {

SimdKernels kernels(std::string_view name) {
  return {.name = name,
          .correlate = correlate,
          .collect_edges = collect_edges,
          .make_grower = make_grower};
}

}  // namespace binet::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace binet::cpu {

const std::vector<SimdKernels>& supported_kernels() {
  static const std::vector<SimdKernels> supported = [] {
    std::vector<SimdKernels> found;
    const auto add = [&](std::int64_t target, SimdKernels (*make)(std::string_view),
                         std::string_view name) {
      if (make != nullptr && (hwy::SupportedTargets() & target) != 0) found.push_back(make(name));
    };
    add(HWY_AVX3, HWY_CHOOSE_AVX3(kernels), "avx512");
    add(HWY_AVX2, HWY_CHOOSE_AVX2(kernels), "avx2");
    add(HWY_SSE4, HWY_CHOOSE_SSE4(kernels), "sse4");
    found.push_back(HWY_STATIC_DISPATCH(kernels)("portable"));
    return found;
  }();
  return supported;
}

}  // namespace binet::cpu
#endif
