// Arrays, in a loop that captures one whose indices do not start at 0.
#pragma once

namespace cudafy {

template <typename T>
struct BoundedArray2 {
    T* data;
    int len0, len1, low0, low1;
};

template <typename T>
struct BoundedArray3 {
    T* data;
    int len0, len1, len2, low0, low1, low2;
};

} // namespace cudafy
