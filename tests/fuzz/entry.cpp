// libFuzzer's way into the target that BINET_FUZZ_TARGET names.
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/targets.hpp"

namespace {

const binet::test::FuzzTarget& chosen_target() {
  const char* name = std::getenv("BINET_FUZZ_TARGET");
  const auto targets = binet::test::fuzz_targets();
  const auto found =
      std::ranges::find(targets, name == nullptr ? "" : name, &binet::test::FuzzTarget::name);
  if (found == targets.end())
    throw std::invalid_argument(
        "set BINET_FUZZ_TARGET to the name of a folder in tests/fuzz/corpus");
  return *found;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  static const binet::test::FuzzTarget& target = chosen_target();
  static_cast<void>(target.accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
