#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <array>
#include <cstddef>
#include <exception>

namespace binet {

/// Runs work(begin, end) over parts of [0, count), in parallel. A part can share scratch space.
template <class Work>
void for_each_part(std::size_t count, std::size_t grain, const Work& work) {
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, count, grain),
      [&](const tbb::blocked_range<std::size_t>& part) { work(part.begin(), part.end()); });
}

/// Runs two jobs side by side, each to its end. If both fail, the first one's error is thrown, so
/// that a message does not depend on timing.
template <class First, class Second>
void run_both(const First& first, const Second& second) {
  std::array<std::exception_ptr, 2> errors;
  const auto guarded = [](const auto& job, std::exception_ptr& error) {
    return [&] {
      try {
        job();
      } catch (...) {
        error = std::current_exception();
      }
    };
  };
  tbb::parallel_invoke(guarded(first, errors[0]), guarded(second, errors[1]));
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace binet
