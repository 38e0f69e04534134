#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace binet {

/// reserve(), with a request for huge pages: first touching a matrix in 4 KiB pages takes about as
/// long as parsing it.
template <class Value>
void reserve_large(std::vector<Value>& values, std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  values.reserve(count);
  void* start = values.data();
  std::size_t bytes = values.capacity() * sizeof(Value);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // advice: a refusal is harmless
  }
}

template <class Value>
std::vector<Value> large_vector(std::size_t count) {
  std::vector<Value> values;
  reserve_large(values, count);
  values.resize(count);
  return values;
}

}  // namespace binet
