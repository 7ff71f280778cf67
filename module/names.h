// The names by which files and the command spell a module's enums, in the order of their values.
#pragma once

#include "module/module.h"

#include <array>
#include <string_view>

namespace cudafy {

constexpr auto enum_names(ValueKind) {
    return std::to_array<std::string_view>({"Void", "Bool", "Char", "Int8", "UInt8", "Int16", "UInt16", "Int32",
                                            "UInt32", "Int64", "UInt64", "Float32", "Float64", "Struct", "Class",
                                            "Opaque"});
}

constexpr auto enum_names(Passing) {
    return std::to_array<std::string_view>({"Value", "Array", "Pointer", "Thread"});
}

constexpr auto enum_names(Supply) {
    return std::to_array<std::string_view>({"Argument", "Slot", "Variable", "Length", "Extents", "Workspace", "Seed"});
}

constexpr auto enum_names(ModuleKind) {
    return std::to_array<std::string_view>({"Translated", "HandWritten", "Legacy"});
}

constexpr auto enum_names(ImageKind) {
    return std::to_array<std::string_view>({"PTX", "cubin", "fatbin"});
}

constexpr auto enum_names(FloatMode) {
    return std::to_array<std::string_view>({"default", "exact", "fast"});
}

template <typename Enum>
std::string_view enum_name(Enum value) {
    return enum_names(value).at(static_cast<std::size_t>(value));
}

// "sm_75", or "Unknown" for 0.
std::string architecture_name(int architecture);

// Takes sm_75, compute_75 and 75, with or without a letter after the number; 0 for anything else.
int parse_architecture(std::string_view name);

} // namespace cudafy
