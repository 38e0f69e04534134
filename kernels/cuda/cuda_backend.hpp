// The CUDA back end. A program links one of three: the real one, the emulated one, or absent.cpp.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "backend.hpp"

namespace binet::cuda {

struct Gpu {
  std::string name;
  int compute_capability = 0;  ///< 90 for 9.0
  std::size_t memory = 0;
};

struct Inventory {
  std::vector<Gpu> gpus;
  std::string why_none;
};

/// Which CUDA this program was built with, in words.
std::string build_description();

/// Asks the driver, which takes a moment where there is one.
Inventory find_gpus();

/// Starts a GPU. Throws std::runtime_error with the reason if that fails.
std::unique_ptr<Backend> open_backend(int index);

}  // namespace binet::cuda
