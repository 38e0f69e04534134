#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "cuda/blas.hpp"

namespace binet::cuda {
namespace {

/// The system's search path comes first, then the toolkit's usual place. It stays loaded.
void* open_library() {
  const std::string name = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  for (const std::string folder : {"", "/usr/local/cuda/lib64/"}) {
    if (void* library = dlopen((folder + name).c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  }
  throw std::runtime_error("cannot load " + name +
                           "; install cuBLAS, or add its folder to LD_LIBRARY_PATH");
}

template <class Function>
void find(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw std::runtime_error(std::string("this cuBLAS lacks ") + name);
}

}  // namespace

const CublasFunctions& cublas() {
  static const CublasFunctions loaded = [] {
    void* library = open_library();
    CublasFunctions functions{};
    find(library, "cublasCreate_v2", functions.create);
    find(library, "cublasDestroy_v2", functions.destroy);
    find(library, "cublasDgemm_v2", functions.dgemm);
    find(library, "cublasGetStatusString", functions.status_text);
    return functions;
  }();
  return loaded;
}

}  // namespace binet::cuda
