#pragma once

#include <cublas_v2.h>

#include <cstddef>

namespace binet::cuda {

struct CublasFunctions {
  decltype(&cublasCreate_v2) create;
  decltype(&cublasDestroy_v2) destroy;
  decltype(&cublasDgemm_v2) dgemm;
  decltype(&cublasGetStatusString) status_text;
};

/// Loads the library on the first call, so that binet starts, and starts quickly, without it.
/// Throws std::runtime_error if it is missing.
const CublasFunctions& cublas();

/// A cuBLAS handle on the device that is current when it is made.
class Blas {
 public:
  Blas();
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  /// out[x][y] = rows[x] . columns[y], for packed row-major arrays in device memory.
  void inner_products(const double* rows, std::size_t row_count, const double* columns,
                      std::size_t column_count, std::size_t length, double* out) const;

 private:
  cublasHandle_t handle_ = nullptr;
};

}  // namespace binet::cuda
