// Annotations for kernel headers, which both GCC and nvcc compile.
#pragma once

#if defined(__CUDACC__)
#define WORLDFARM_HOST_DEVICE __host__ __device__
#else
#define WORLDFARM_HOST_DEVICE
#endif

// Fully unrolls the following loop over at most 8 neighbors. GCC vectorizes the enclosing loop over
// cells only if no inner loop remains.
#if defined(__CUDA_ARCH__)
#define WORLDFARM_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define WORLDFARM_UNROLL
#else
#define WORLDFARM_UNROLL _Pragma("GCC unroll 8")
#endif
