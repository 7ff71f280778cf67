#include "handwritten/image.h"

#include "handwritten/symbols.h"

#include <fmt/core.h>

namespace cudafy::handwritten {

std::optional<ImageKind> image_kind(std::string_view bytes) {
    if (bytes.starts_with("\177ELF")) {
        return ImageKind::Cubin;
    }
    if (bytes.starts_with("\x50\xED\x55\xBA")) {
        return ImageKind::Fatbin;
    }
    return looks_like_ptx(bytes) ? std::optional(ImageKind::Ptx) : std::nullopt;
}

ImageContent read_image(ImageKind kind, std::string_view bytes, const std::string& name) {
    ImageContent content = kind == ImageKind::Ptx     ? read_ptx(bytes, name)
                           : kind == ImageKind::Cubin ? read_cubin(bytes, name)
                                                      : read_fatbin(bytes, name);
    shorten_names(content.manifest);
    return content;
}

Parameter sized_parameter(std::size_t index, std::uint32_t size, std::uint32_t alignment) {
    Parameter parameter;
    parameter.name = fmt::format("param{}", index);
    parameter.declared_type = fmt::format("{} bytes", size);
    parameter.type = {ValueKind::Opaque, parameter.declared_type, size, alignment};
    return parameter;
}

VariableInfo sized_variable(const std::string& symbol, std::uint32_t size) {
    VariableInfo variable = variable_named_by(symbol);
    variable.type = {ValueKind::Opaque, fmt::format("{} bytes", size), size, 1};
    return variable;
}

} // namespace cudafy::handwritten
