// A file compiled into the program by CMake's cudafy_embed.
#pragma once

#include <span>
#include <string_view>

namespace cudafy {

struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

} // namespace cudafy
