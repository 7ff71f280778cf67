#include "module/text.h"

#include <algorithm>

namespace cudafy {
namespace {

void append_utf8(std::string& text, char32_t code) {
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads[more] | code >> (6 * more));
    for (int shift = 6 * (more - 1); shift >= 0; shift -= 6)
        text += static_cast<char>(0x80 | (code >> shift & 0x3F));
}

std::string from_utf16(std::string_view bytes, size_t high_byte) {
    const auto unit = [&](size_t at) {
        return static_cast<char32_t>(static_cast<unsigned char>(bytes[at + high_byte]) << 8 |
                                     static_cast<unsigned char>(bytes[at + 1 - high_byte]));
    };
    std::string text;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, code);
    }
    return text;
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
