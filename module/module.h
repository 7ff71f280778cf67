// A module in memory: what it offers, its CUDA C, and the code compiled from that.
#pragma once

#include "manifest/manifest.h"
#include "toolchain/compile_unit.h"
#include "toolchain/compiler.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cudafy {

enum class ModuleKind : std::uint8_t {
    Translated,
    HandWritten,
    Legacy, // Written by CUDAfy.NET.
};

struct Source {
    std::string text;
    std::string id;
    // The file of hand-written code, for messages and for finding what it includes; otherwise empty.
    std::string path;
    // These two are names from the .NET enums, kept for the old API.
    std::string language = "Cuda";
    std::string architecture = "Unknown";

    bool operator==(const Source&) const = default;
};

// A copy of one of the user's files that the source includes, directly or not.
struct IncludedFile {
    std::string path;
    std::string text;

    bool operator==(const IncludedFile&) const = default;
};

// The key of an image that is kept only to be shown, and is never loaded.
inline constexpr const char* unusable_key = "unusable";

struct Image {
    ImageKind kind = ImageKind::Ptx;
    // 75 for sm_75; 0 if unknown.
    int architecture = 0;
    std::string data;
    std::string source_id;
    // The code_key of what it was compiled from. It is out of date once the module's key differs.
    std::string key;
    // Such as "nvcc 13.0".
    std::string compiler;
    // The compiler had no older architecture, so this also answers a request for one.
    bool is_lowest = false;

    bool operator==(const Image&) const = default;
};

struct Module {
    std::string name = "cudafymodule";
    ModuleKind kind = ModuleKind::Translated;
    // The translator_version that wrote the source, or CUDAfy.NET's version.
    std::string translator;
    // Made by `cudafy build` from a whole assembly. Nothing else overwrites such a file.
    bool is_built = false;
    // The types that the program asked for, as "Full.Name, Assembly"; empty for a whole assembly.
    std::vector<std::string> requested_types;
    // The program-wide options that were in force, which one call's own may have overridden in `options`.
    CodeOptions program_options;
    // After a selection from a built module, the source holds more than this lists.
    Manifest manifest;
    // The number by which the code knows each of the manifest's fault sites, rising. Empty if that is its index.
    std::vector<std::uint32_t> site_numbers;
    CodeOptions options;
    // Whatever the options say, which then speak of a GPU alone.
    bool is_checked_on_emulator = false;
    // The first in CUDA C is the one that runs. Empty for a module made from PTX or a binary.
    std::vector<Source> sources;
    // Absolute folders in which included files are looked for.
    std::vector<std::string> include_folders;
    std::vector<IncludedFile> included_files;
    std::vector<Image> images;

    bool operator==(const Module&) const = default;
};

} // namespace cudafy
