// What the kernels need beyond Highway's own operations.

// Highway's guard: the file is read once for each instruction set.
#if defined(BINET_CPU_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_VECTORS_INL
#undef BINET_CPU_VECTORS_INL
#else
#define BINET_CPU_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>

#include "cpu/aligned_array.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each lane of `sums` that is above `bar`.
template <class Tag>
HWY_INLINE std::uint64_t lanes_above(Tag tag, hn::Vec<Tag> sums, hn::Vec<Tag> bar) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, hn::Gt(sums, bar), reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

#if HWY_TARGET != HWY_SCALAR
/// In each 32-bit lane, the sum of the products of its two 16-bit halves.
template <class Tag, class Halves>
HWY_INLINE hn::Vec<Tag> pair_products(Tag tag, Halves a, Halves b) {
  auto rest = hn::Zero(tag);
  const auto products = hn::ReorderWidenMulAccumulate(tag, a, b, hn::Zero(tag), rest);
  return hn::RearrangeToOddPlusEven(products, rest);
}
#endif

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
