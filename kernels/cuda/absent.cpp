// Stands in for the CUDA back end in a build without the toolkit.
#include <stdexcept>

#include "cuda/cuda_backend.hpp"

namespace binet::cuda {

std::string build_description() { return "built without CUDA"; }

Inventory find_gpus() { return {.gpus = {}, .why_none = "this binet was built without CUDA"}; }

std::unique_ptr<Backend> open_backend(int /*index*/) {
  throw std::runtime_error(find_gpus().why_none);
}

}  // namespace binet::cuda
