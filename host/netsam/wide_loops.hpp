#pragma once

/// Also compiles a function, with all that it calls, for AVX2, which is taken where it runs.
/// The compiler may not reorder or contract arithmetic, so both versions give the same bits.
#if defined(__x86_64__) && !defined(__clang__)
#define BINET_WIDE_LOOPS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define BINET_WIDE_LOOPS
#endif
