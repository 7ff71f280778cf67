// Reads what compiled code offers: its kernels with the sizes of their parameters, and its variables.
// `name` is the file's, for messages. A damaged image is an Input error.
#pragma once

#include "manifest/manifest.h"
#include "toolchain/compiler.h"

#include <optional>
#include <string>
#include <string_view>

namespace cudafy::handwritten {

struct ImageContent {
    // 75 for sm_75; the lowest, for a fatbin.
    int architecture = 0;
    Manifest manifest;
};

// Judged by content; nothing for anything else, such as CUDA C.
std::optional<ImageKind> image_kind(std::string_view bytes);

ImageContent read_image(ImageKind kind, std::string_view bytes, const std::string& name);

// The parts of read_image. They leave names unshortened.
bool looks_like_ptx(std::string_view text);
ImageContent read_ptx(std::string_view text, const std::string& name);
ImageContent read_cubin(std::string_view bytes, const std::string& name);
ImageContent read_fatbin(std::string_view bytes, const std::string& name);

// Compiled code tells sizes, and no types.
Parameter sized_parameter(std::size_t index, std::uint32_t size, std::uint32_t alignment);
VariableInfo sized_variable(const std::string& symbol, std::uint32_t size);

} // namespace cudafy::handwritten
