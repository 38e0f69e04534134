#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "backend.hpp"
#include "binet/mine.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/cuda_backend.hpp"

namespace binet::test {

/// Each instruction set, and each GPU of the back end that is linked: real or emulated.
inline std::vector<std::string> device_names() {
  std::vector<std::string> names = cpu::simd_targets();
  const std::size_t gpus = cuda::find_gpus().gpus.size();
  for (std::size_t index = 0; index < gpus; ++index)
    names.push_back("cuda" + std::to_string(index));
  return names;
}

class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  static Device device() {
    const std::string& name = GetParam();
    return {.backend = name.starts_with("cuda") ? cuda::open_backend(std::stoi(name.substr(4)))
                                                : cpu::open_backend(name),
            .name = name,
            .reason = ""};
  }
};

}  // namespace binet::test

#define BINET_TEST_ON_EACH_DEVICE(Suite)                                 \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(device_names()), \
                           [](const auto& device) { return device.param; })
