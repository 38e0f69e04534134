#pragma once

#ifdef __CUDACC__
#define BINET_HOST_DEVICE __host__ __device__
#else
#define BINET_HOST_DEVICE
#endif
