#include "cuda/blas.hpp"

#include <stdexcept>
#include <string>

namespace binet::cuda {
namespace {

void check_status(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS could not ") + action + ": " +
                           cublas().status_text(status));
}

}  // namespace

Blas::Blas() { check_status(cublas().create(&handle_), "start"); }

Blas::~Blas() { cublas().destroy(handle_); }

void Blas::inner_products(const double* rows, std::size_t row_count, const double* columns,
                          std::size_t column_count, std::size_t length, double* out) const {
  // cuBLAS is column-major, and so sees each array transposed: out' = (columns')' rows'.
  const auto m = static_cast<int>(column_count);
  const auto n = static_cast<int>(row_count);
  const auto k = static_cast<int>(length);
  const double one = 1;
  const double zero = 0;
  check_status(cublas().dgemm(handle_, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &one, columns, k, rows, k,
                              &zero, out, m),
               "multiply");
}

}  // namespace binet::cuda
