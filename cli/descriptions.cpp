#include "descriptions.h"

#include "progress.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy::cli {

Resources measure(const Module& module) {
    const auto ptx = std::ranges::find(module.images, ImageKind::Ptx, &Image::kind);
    if (ptx == module.images.end())
        return {.unknown_because = "the module has no PTX"};
    Resources resources{ptx->architecture};
    try {
        const Progress progress("Counting registers");
        for (const KernelResources& kernel : kernel_resources(ptx->data, ptx->architecture))
            resources.by_symbol.emplace(kernel.symbol, kernel);
    } catch (const Error& error) {
        resources.unknown_because = error.what();
    }
    return resources;
}

std::string short_name(std::string name) {
    constexpr std::pair<std::string_view, std::string_view> keywords[] = {
        {"System.Void", "void"},     {"System.Boolean", "bool"},  {"System.Char", "char"},
        {"System.SByte", "sbyte"},   {"System.Byte", "byte"},     {"System.Int16", "short"},
        {"System.UInt16", "ushort"}, {"System.Int32", "int"},     {"System.UInt32", "uint"},
        {"System.Int64", "long"},    {"System.UInt64", "ulong"},  {"System.Single", "float"},
        {"System.Double", "double"}, {"System.String", "string"}, {"Cudafy.GThread", "GThread"}};
    const size_t end = std::min(name.find_first_of("[&*"), name.size());
    for (const auto& [full, keyword] : keywords)
        if (std::string_view(name).substr(0, end) == full)
            return name.replace(0, end, keyword);
    return name;
}

std::string signature(const FunctionInfo& function) {
    std::string parameters;
    for (const Parameter& parameter : function.parameters)
        parameters +=
            fmt::format("{}{} {}", parameters.empty() ? "" : ", ", short_name(parameter.declared_type), parameter.name);
    return fmt::format("{} {}({})", function.return_type.empty() ? "void" : short_name(function.return_type),
                       function.name, parameters);
}

int architecture_of(const DeviceProperties& gpu) {
    return gpu.capability_major * 10 + gpu.capability_minor;
}

const char* kind_name(const DeviceProperties& device) {
    return device.kind == DeviceKind::Cuda ? "cuda" : "emulator";
}

} // namespace cudafy::cli
