#include <cublas_v2.h>

#include <algorithm>
#include <cstddef>

#include "cuda/blas.hpp"
#include "emulator.hpp"

namespace {

/// op(M) of a column-major array, with so many rows and columns.
struct Operand {
  const double* values;
  std::size_t leading;
  bool transposed;
  std::size_t rows;
  std::size_t columns;

  [[nodiscard]] std::size_t index(std::size_t row, std::size_t column) const {
    return transposed ? (row * leading) + column : (column * leading) + row;
  }
  [[nodiscard]] bool well_formed() const {
    return leading >= std::max<std::size_t>(1, transposed ? columns : rows);
  }
  [[nodiscard]] bool on_device() const {
    return rows * columns == 0 ||
           emulator::on_device(values, (index(rows - 1, columns - 1) + 1) * sizeof(double));
  }
};

Operand operand(const double* values, int leading, cublasOperation_t operation, std::size_t rows,
                std::size_t columns) {
  return {.values = values,
          .leading = static_cast<std::size_t>(std::max(leading, 0)),
          .transposed = operation == CUBLAS_OP_T,
          .rows = rows,
          .columns = columns};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names and handles are cuBLAS's.
struct cublasContext {};

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_EXECUTION_FAILED ? "an array is not in device memory"
                                                  : "an unsupported value or parameter";
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, int m, int n, int k, const double* alpha,
                              const double* A, int lda, const double* B, int ldb,
                              const double* beta, double* C, int ldc) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (m < 0 || n < 0 || k < 0) return CUBLAS_STATUS_INVALID_VALUE;
  const Operand a = operand(A, lda, transa, m, k);
  const Operand b = operand(B, ldb, transb, k, n);
  const Operand c = operand(C, ldc, CUBLAS_OP_N, m, n);
  if (!a.well_formed() || !b.well_formed() || !c.well_formed()) return CUBLAS_STATUS_INVALID_VALUE;
  if (!a.on_device() || !b.on_device() || !c.on_device()) return CUBLAS_STATUS_EXECUTION_FAILED;

  // The scalars are the host's, so they are read while device memory is closed.
  const double product_factor = *alpha;
  const double old_factor = *beta;
  const emulator::DeviceAccess access;
  for (std::size_t column = 0; column < c.columns; ++column) {
    for (std::size_t row = 0; row < c.rows; ++row) {
      double sum = 0;
      for (std::size_t i = 0; i < a.columns; ++i) sum += A[a.index(row, i)] * B[b.index(i, column)];
      double& cell = C[c.index(row, column)];
      cell = (product_factor * sum) + (old_factor == 0 ? 0 : old_factor * cell);
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)

const binet::cuda::CublasFunctions& binet::cuda::cublas() {
  static constexpr CublasFunctions functions{.create = cublasCreate_v2,
                                             .destroy = cublasDestroy_v2,
                                             .dgemm = cublasDgemm_v2,
                                             .status_text = cublasGetStatusString};
  return functions;
}
