// CUDA's atomic functions, and its loads and stores with cache hints.
#pragma once

#define CUDAFY_ONE_ATOMIC(name, T, parameters, body)                                                                   \
    __device__ __forceinline__ T name parameters {                                                                     \
        body;                                                                                                          \
    }

// The _block and _system forms differ only in which threads must see the operation as atomic. On a GPU, LLVM's
// atomics do not reach the host.
#ifdef CUDAFY_EMULATOR
#define CUDAFY_SYSTEM_ATOMIC CUDAFY_ONE_ATOMIC
#else
#define CUDAFY_SYSTEM_ATOMIC(...)
#endif
#define CUDAFY_ATOMIC(name, T, parameters, body)                                                                       \
    CUDAFY_ONE_ATOMIC(name, T, parameters, body)                                                                       \
    CUDAFY_ONE_ATOMIC(name##_block, T, parameters, body)                                                               \
    CUDAFY_SYSTEM_ATOMIC(name##_system, T, parameters, body)

#define CUDAFY_ATOMIC_UPDATE(name, T, builtin)                                                                         \
    CUDAFY_ATOMIC(name, T, (T * address, T value), return builtin(address, value, __ATOMIC_RELAXED))

#define CUDAFY_ATOMIC_CAS(T)                                                                                           \
    CUDAFY_ATOMIC(atomicCAS, T, (T * address, T expected, T value),                                                    \
                  return __sync_val_compare_and_swap(address, expected, value))

#define CUDAFY_ATOMIC_BITS(T)                                                                                          \
    CUDAFY_ATOMIC_UPDATE(atomicMin, T, __atomic_fetch_min)                                                             \
    CUDAFY_ATOMIC_UPDATE(atomicMax, T, __atomic_fetch_max)                                                             \
    CUDAFY_ATOMIC_UPDATE(atomicAnd, T, __atomic_fetch_and)                                                             \
    CUDAFY_ATOMIC_UPDATE(atomicOr, T, __atomic_fetch_or)                                                               \
    CUDAFY_ATOMIC_UPDATE(atomicXor, T, __atomic_fetch_xor)

#define CUDAFY_ATOMIC_INTEGER(T)                                                                                       \
    CUDAFY_ATOMIC_BITS(T)                                                                                              \
    CUDAFY_ATOMIC_CAS(T)                                                                                               \
    CUDAFY_ATOMIC_UPDATE(atomicAdd, T, __atomic_fetch_add)                                                             \
    CUDAFY_ATOMIC_UPDATE(atomicExch, T, __atomic_exchange_n)

CUDAFY_ATOMIC_INTEGER(int)
CUDAFY_ATOMIC_INTEGER(unsigned)
CUDAFY_ATOMIC_INTEGER(unsigned long long)
CUDAFY_ATOMIC_BITS(long long)
CUDAFY_ATOMIC_CAS(unsigned short)
CUDAFY_ATOMIC_UPDATE(atomicSub, int, __atomic_fetch_sub)
CUDAFY_ATOMIC_UPDATE(atomicSub, unsigned, __atomic_fetch_sub)
CUDAFY_ATOMIC_UPDATE(atomicAdd, float, __atomic_fetch_add)
CUDAFY_ATOMIC_UPDATE(atomicAdd, double, __atomic_fetch_add)
CUDAFY_ATOMIC(atomicExch, float, (float* address, float value),
              return __builtin_bit_cast(float, atomicExch((int*)address, __builtin_bit_cast(int, value))))
CUDAFY_ATOMIC(atomicInc, unsigned, (unsigned* address, unsigned limit), return __nvvm_atom_inc_gen_ui(address, limit))
CUDAFY_ATOMIC(atomicDec, unsigned, (unsigned* address, unsigned limit), return __nvvm_atom_dec_gen_ui(address, limit))

#undef CUDAFY_ATOMIC_INTEGER
#undef CUDAFY_ATOMIC_BITS
#undef CUDAFY_ATOMIC_CAS
#undef CUDAFY_ATOMIC_UPDATE
#undef CUDAFY_ATOMIC
#undef CUDAFY_SYSTEM_ATOMIC
#undef CUDAFY_ONE_ATOMIC

#define CUDAFY_HINTED_LOAD(name)                                                                                       \
    template <typename T>                                                                                              \
    __device__ __forceinline__ T name(const T* address) {                                                              \
        return *address;                                                                                               \
    }
#define CUDAFY_HINTED_STORE(name)                                                                                      \
    template <typename T, typename Value>                                                                              \
    __device__ __forceinline__ void name(T* address, Value value) {                                                    \
        *address = value;                                                                                              \
    }

CUDAFY_HINTED_LOAD(__ldg)
CUDAFY_HINTED_LOAD(__ldca)
CUDAFY_HINTED_LOAD(__ldcg)
CUDAFY_HINTED_LOAD(__ldcs)
CUDAFY_HINTED_LOAD(__ldlu)
CUDAFY_HINTED_STORE(__stwb)
CUDAFY_HINTED_STORE(__stcg)
CUDAFY_HINTED_STORE(__stcs)
CUDAFY_HINTED_STORE(__stwt)
#undef CUDAFY_HINTED_STORE
#undef CUDAFY_HINTED_LOAD

// This one promises a fresh value, so a thread may spin on it.
template <typename T>
__device__ __forceinline__ T __ldcv(const T* address) {
    if constexpr (__is_scalar(T))
        return *(const volatile T*)address;
    else
        return *address;
}
