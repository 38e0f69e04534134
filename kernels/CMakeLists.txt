add_library(binet_cpu STATIC cpu/cpu_backend.cpp cpu/edge_collector.cpp cpu/simd.cpp)
target_link_libraries(binet_cpu PUBLIC binet_base TBB::tbb fmt::fmt PRIVATE hwy::hwy)
target_compile_definitions(binet_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR))")

add_library(binet_cuda OBJECT cuda/absent.cpp)
target_link_libraries(binet_cuda PUBLIC binet_base)
