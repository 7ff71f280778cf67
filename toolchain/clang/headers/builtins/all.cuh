// What CUDA device code can use without including anything. Functions named __cudafy_* are the emulator's.
#pragma once

#include "qualifiers.cuh"

#include "vector_types.cuh"

#include "atomics.cuh"
#include "conversions.cuh"
#include "integers.cuh"
#include "math.cuh"
#include "services.cuh"
#include "threads.cuh"
