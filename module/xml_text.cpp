#include "module/xml_text.h"

#include <boost/beast/core/detail/base64.hpp>
#include <boost/nowide/utf/utf.hpp>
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

// The length of the UTF-8 character that starts the text; 0 for a bad sequence or one that XML forbids.
size_t character_length(std::string_view text) {
    namespace utf = boost::nowide::utf;
    auto next = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    return utf::is_valid_codepoint(code) && code >= ' ' && code != 0xFFFE && code != 0xFFFF ? next - text.begin() : 0;
}

} // namespace

std::string encode_base64(std::string_view bytes) {
    namespace base64 = boost::beast::detail::base64;
    std::string text(base64::encoded_size(bytes.size()), '\0');
    base64::encode(text.data(), bytes.data(), bytes.size());
    return text;
}

// Every start of a program reads a module, and Boost's decoder takes twice as long.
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
