#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace binet {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// reserve(), with a request for huge pages: first touching a matrix in 4 KiB pages takes about as
/// long as parsing it.
template <class Value>
void reserve_large(std::vector<Value>& values, std::size_t count) {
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

/// Uninitialised and aligned for any vector. A large one lies wholly in huge pages.
template <class Value>
class HugeArray {
 public:
  explicit HugeArray(std::size_t count) {
    const std::size_t unit = count * sizeof(Value) < huge_page / 4 ? 64 : huge_page;
    const std::size_t bytes = ((count * sizeof(Value)) + unit - 1) / unit * unit;
    values_.reset(static_cast<Value*>(std::aligned_alloc(unit, bytes)));
    if (!values_) throw std::bad_alloc();
    if (unit == huge_page) madvise(values_.get(), bytes, MADV_HUGEPAGE);
  }

  [[nodiscard]] Value* data() const { return values_.get(); }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  std::unique_ptr<Value, Free> values_;
};

}  // namespace binet
