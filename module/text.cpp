#include "module/text.h"

#include "support/unicode.h"

#include <algorithm>

namespace cudafy {
namespace {

std::string from_utf16(std::string_view bytes, size_t high_byte) {
    std::u16string units;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2)
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high_byte]) << 8 |
                                       static_cast<unsigned char>(bytes[at + 1 - high_byte]));
    return to_utf8(units);
}

} // namespace

std::string decode_text(std::string bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        bytes = from_utf16(bytes, bytes[0] == '\xFF' ? 1 : 0);
    if (bytes.starts_with("\xEF\xBB\xBF"))
        bytes.erase(0, 3);
    // DOS marked the end with Ctrl-Z, and C with a zero.
    while (bytes.ends_with('\x1A') || bytes.ends_with('\0'))
        bytes.pop_back();
    if (bytes.find('\n') == std::string::npos)
        std::ranges::replace(bytes, '\r', '\n');
    return bytes;
}

} // namespace cudafy
