// Limits on what the readers accept. Each is far above anything that a compiler writes for real code.
#pragma once

#include <cstddef>

namespace cudafy::metadata {

inline constexpr std::size_t max_file_size = std::size_t{1} << 30;
inline constexpr std::size_t max_code_size = std::size_t{1} << 24;
// Of types within a signature, a type name or an attribute's value, and of nested types.
inline constexpr int max_nesting = 100;
// Of the types in one signature.
inline constexpr std::size_t max_signature_types = std::size_t{1} << 17;
inline constexpr std::size_t max_array_rank = 32;

} // namespace cudafy::metadata
