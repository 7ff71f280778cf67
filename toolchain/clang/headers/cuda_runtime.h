// Enough of the CUDA runtime's host interface to parse launches and the signatures of host functions.
// As with nvcc, hand-written code gets it without asking.
#pragma once

#include <c_library.h>

#define CUDART_VERSION 13000
#define CUDARTAPI
#define CUDART_CB

typedef enum cudaError {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInitializationError = 3,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorInsufficientDriver = 35,
    cudaErrorNoDevice = 100,
    cudaErrorInvalidDevice = 101,
    cudaErrorNotReady = 600,
    cudaErrorIllegalAddress = 700,
    cudaErrorLaunchFailure = 719,
    cudaErrorUnknown = 999,
} cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault,
};

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct cudaArray* cudaArray_t;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPitchedPtr {
    void* ptr;
    size_t pitch, xsize, ysize;
};

extern "C" {

// Clang turns <<<>>> into one of these.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, void* stream = 0);
cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);

cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaDeviceSynchronize(), cudaThreadSynchronize();
cudaError_t cudaDeviceReset(), cudaSetDevice(int), cudaGetDevice(int*), cudaGetDeviceCount(int*);
const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);
cudaError_t cudaFree(void*), cudaFreeHost(void*), cudaMemset(void*, int, size_t);
cudaError_t cudaMemcpy(void*, const void*, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t = 0);
cudaError_t cudaStreamCreate(cudaStream_t*), cudaStreamSynchronize(cudaStream_t), cudaStreamDestroy(cudaStream_t);
cudaError_t cudaEventCreate(cudaEvent_t*), cudaEventSynchronize(cudaEvent_t), cudaEventDestroy(cudaEvent_t);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0), cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);

} // extern "C"

#ifndef CUDAFY_EMULATOR
#include <builtins/textures.cuh>
#else
// Never defined. A kernel that uses one is refused at its launch, and the file's other kernels run.
#define CUDAFY_TEXTURE_READ(name)                                                                                      \
    template <typename T, typename... Rest>                                                                            \
    __device__ T name(cudaTextureObject_t, Rest...);
CUDAFY_TEXTURE_READ(tex1Dfetch)
CUDAFY_TEXTURE_READ(tex1D)
CUDAFY_TEXTURE_READ(tex2D)
CUDAFY_TEXTURE_READ(tex3D)
CUDAFY_TEXTURE_READ(tex2DLayered)
CUDAFY_TEXTURE_READ(texCubemap)
#undef CUDAFY_TEXTURE_READ
#endif

template <typename T>
cudaError_t cudaMalloc(T**, size_t);
template <typename T>
cudaError_t cudaMallocHost(T**, size_t, unsigned flags = 0);
template <typename T>
cudaError_t cudaMallocManaged(T**, size_t, unsigned flags = 1);
template <typename T>
cudaError_t cudaMemcpyToSymbol(const T&, const void*, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyHostToDevice);
template <typename T>
cudaError_t cudaMemcpyFromSymbol(void*, const T&, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost);
