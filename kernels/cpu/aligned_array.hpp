#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace binet::cpu {

inline constexpr std::align_val_t vector_alignment{64};

struct AlignedDelete {
  void operator()(void* memory) const { ::operator delete(memory, vector_alignment); }
};

template <class Value>
using AlignedArray = std::unique_ptr<Value[], AlignedDelete>;  // NOLINT(*-c-arrays)

/// Uninitialised, and aligned for any vector.
template <class Value>
AlignedArray<Value> aligned_array(std::size_t count) {
  return AlignedArray<Value>(
      static_cast<Value*>(::operator new(count * sizeof(Value), vector_alignment)));
}

}  // namespace binet::cpu
