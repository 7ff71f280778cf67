// Source files as editors save them.
#pragma once

#include <string>

namespace cudafy {

// UTF-8 with no byte order mark, from that or from UTF-16 with one. Lines end in LF or CRLF.
std::string decode_text(std::string bytes);

} // namespace cudafy
