// Hashes of content, for cache keys and checksums.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace cudafy {

// 128 bits in hexadecimal. Where one part ends and the next starts counts too.
std::string content_hash(std::initializer_list<std::string_view> parts);

std::uint32_t crc32_of(std::string_view bytes);

} // namespace cudafy
