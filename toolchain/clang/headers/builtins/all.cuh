// What CUDA device code can use without including anything.
#pragma once

#include "qualifiers.cuh"

#include "vector_types.cuh"

#ifdef CUDAFY_EMULATOR
#include "emulator.cuh"
#else
#include "gpu.cuh"
#endif

#include "atomics.cuh"
#include "conversions.cuh"
#include "integers.cuh"
#include "math.cuh"
#include "services.cuh"
#include "threads.cuh"

#ifndef CUDAFY_EMULATOR
#include <simd_functions.h>
#endif
