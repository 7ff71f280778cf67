#include "module/xml_text.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstdint>

namespace cudafy {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t space = 64;
constexpr std::uint8_t padding = 65;
constexpr std::uint8_t invalid = 66;

constexpr std::array<std::uint8_t, 256> digit_values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(invalid);
    for (size_t i = 0; i < alphabet.size(); ++i)
        values[static_cast<unsigned char>(alphabet[i])] = static_cast<std::uint8_t>(i);
    for (const char c : xml_spaces)
        values[static_cast<unsigned char>(c)] = space;
    values['='] = padding;
    return values;
}();

} // namespace

size_t character_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text[0]);
    if (first < 0x80)
        return first >= ' ' ? 1 : 0;
    const size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC2 || first > 0xF4 || text.size() < length)
        return 0;
    std::uint32_t code = first & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        if ((c & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (c & 0x3F);
    }
    const bool allowed = length == 4   ? code >= 0x10000 && code <= 0x10FFFF
                         : length == 3 ? code >= 0x800 && code < 0xFFFE && (code < 0xD800 || code > 0xDFFF)
                                       : true;
    return allowed ? length : 0;
}

std::string encode_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    size_t length = 0;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char byte : bytes) {
        bits = bits << 8 | static_cast<unsigned char>(byte);
        for (count += 8; count >= 6; count -= 6)
            text[length++] = alphabet[bits >> (count - 6) & 63];
    }
    if (count > 0)
        text[length] = alphabet[bits << (6 - count) & 63];
    return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
    std::string bytes(text.size() / 4 * 3 + 3, '\0');
    char* end = bytes.data();
    size_t pads = 0;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char c : text) {
        const std::uint8_t value = digit_values[static_cast<unsigned char>(c)];
        if (value < space && pads == 0) {
            bits = bits << 6 | value;
            if ((count += 6) >= 8)
                *end++ = static_cast<char>(bits >> (count -= 8));
        } else if (value == padding) {
            ++pads;
        } else if (value != space) {
            return std::nullopt;
        }
    }
    // Each pad stands for two spare bits.
    if (pads > 2 || static_cast<size_t>(count) != 2 * pads)
        return std::nullopt;
    bytes.resize(end - bytes.data());
    return bytes;
}

std::string escape_text(std::string_view text) {
    std::string result;
    for (size_t at = 0; at < text.size();) {
        const bool outer_space = text[at] == ' ' && (at == 0 || at + 1 == text.size());
        if (const size_t length = outer_space || text[at] == '%' ? 0 : character_length(text.substr(at))) {
            result += text.substr(at, length);
            at += length;
        } else {
            result += fmt::format("%{:02X}", static_cast<unsigned char>(text[at++]));
        }
    }
    return result;
}

std::string unescape_text(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (size_t at = 0; at < text.size(); ++at) {
        const char* digits = text.data() + at + 1;
        unsigned char byte = 0;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            result += static_cast<char>(byte);
            at += 2;
        } else {
            result += text[at];
        }
    }
    return result;
}

std::string_view trim_spaces(std::string_view text) {
    const size_t start = text.find_first_not_of(xml_spaces);
    return start == std::string_view::npos ? "" : text.substr(start, text.find_last_not_of(xml_spaces) + 1 - start);
}

} // namespace cudafy
