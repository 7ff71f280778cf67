// Chooses a compiler and compiles a module's source through the cache.
#pragma once

#include "module/module.h"

#include <functional>
#include <optional>

namespace cudafy {

enum class CompilerChoice : std::uint8_t {
    Quickest,   // NVRTC if the source needs nothing that only nvcc has.
    PreferNvcc, // For builds.
    Nvcc,
    Nvrtc,
    Clang,
    None,
};

// Takes nvcc, nvrtc, clang or none.
std::optional<CompilerChoice> parse_compiler_choice(std::string_view name);

struct CompileSettings {
    // CUDAFY_COMPILER overrides the first two choices.
    CompilerChoice choice = CompilerChoice::Quickest;
    // An nvcc or NVRTC to use, or a toolkit to try first. Ignored if it does not exist.
    std::string compiler_path;
    std::chrono::milliseconds time_limit = CompileJob().time_limit;
    std::vector<std::string> program_folders;
    // Told when a compiler really starts.
    std::function<void(const std::string& activity)> on_start;
};

// Picks the kind of image and the architecture once the compiler is known. May throw UnusableCompiler.
using Planner = std::function<CompileJob(const Compiler&)>;

// Why compilers were passed over, in whole sentences.
struct CompilerProblems {
    std::string missing;
    // Found, but of no use.
    std::string broken;

    std::string text() const { return broken + (broken.empty() || missing.empty() ? "" : "\n") + missing; }
};

struct Compilation {
    // Nothing if no compiler could be used.
    std::optional<Image> image;
    std::string output;
    std::string arguments;
    CompilerProblems problems;
};

// `purpose` stands for the planner in the cache's key, so that a hit neither starts nor loads a compiler.
// Throws a Compile error if the source does not compile.
Compilation compile_source(const Module& module, const CompileUnit& unit, std::string_view purpose, const Planner& plan,
                           const CompileSettings& settings);

// Empty if compile_source would find a compiler. None is started to find out.
std::string why_no_compiler(const CompileSettings& settings);

// Whether one of its images, current or not, answers what compile_image would be asked. Any PTX answers 0.
bool has_image(const Module& module, ImageKind kind, int minimum);

// Compiles for the compiler's lowest architecture from `minimum` on. Does not add the image to the module.
Compilation compile_image(const Module& module, ImageKind kind, int minimum, const CompileSettings& settings);

} // namespace cudafy
