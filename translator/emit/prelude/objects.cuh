// A reference is the address of an instance or of a boxed value, and its type's id lies just before that.
#pragma once

namespace cudafy {

template <typename T>
__device__ __forceinline__ T* not_null(T* object) {
    return object;
}

__device__ __forceinline__ unsigned type_of(const void* object) {
    return static_cast<const unsigned*>(object)[-1];
}

__device__ __forceinline__ bool is_in_graph(const void* pointer, const unsigned long long* extents) {
    const auto address = reinterpret_cast<unsigned long long>(pointer);
    return (address >= extents[0] && address < extents[1]) || (address >= extents[2] && address < extents[3]);
}

} // namespace cudafy
