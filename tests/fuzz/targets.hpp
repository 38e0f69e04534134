// Each of binet's parsers as a function of bytes, for libFuzzer and for replay in the tests.
#pragma once

#include <span>
#include <string_view>

namespace binet::test {

struct FuzzTarget {
  std::string_view name;  ///< also its folder in tests/fuzz/corpus
  void (*parse)(std::string_view bytes);

  /// Whether the bytes were accepted. Anything but an InputError is a fault, and passes through.
  [[nodiscard]] bool accepts(std::string_view bytes) const;
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace binet::test
