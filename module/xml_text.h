// How bytes and names are kept in a .cdfy file, so that XML parsers and text editors leave them as they are.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudafy {

inline constexpr std::string_view xml_spaces = " \t\r\n";

std::string encode_base64(std::string_view bytes);
// Skips white space. Nothing for any other character outside the alphabet, or for a cut text.
std::optional<std::string> decode_base64(std::string_view text);

// Writes as %XX: the % sign, control characters, bytes that are not UTF-8, and a space at either end.
std::string escape_text(std::string_view text);
std::string unescape_text(std::string_view text);

std::string_view trim_spaces(std::string_view text);

} // namespace cudafy
