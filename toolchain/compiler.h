// NVIDIA's two compilers, found at run time, and our own Clang. An architecture is a number: 75 is sm_75.
#pragma once

#include "support/error.h"
#include "toolchain/compile_unit.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cudafy {

// No compiler that we take has anything older, so a request for less is no request at all.
inline constexpr int oldest_architecture = 50;

enum class CompilerKind : std::uint8_t { Nvcc, Nvrtc, Clang };

enum class ImageKind : std::uint8_t { Ptx, Cubin, Fatbin };

struct CompileJob {
    ImageKind kind = ImageKind::Ptx;
    // One that the compiler accepts.
    int architecture = 0;
    std::chrono::milliseconds time_limit{300'000};
    // Searched for a host compiler before PATH.
    std::vector<std::string> program_folders;
    // For nvcc: the result is not an image but a library of the host code, with PTX inside.
    bool is_shared_library = false;
};

struct CompileResult {
    std::string image;
    // What the compiler printed, and the arguments that it was given.
    std::string output;
    std::string arguments;
};

// The compiler can compile nothing at all, so another one is worth trying.
class UnusableCompiler : public Error {
public:
    explicit UnusableCompiler(const std::string& message) : Error(ErrorKind::Compile, message) {}
};

// Nothing is started or loaded before version(), architectures() or compile(), which may throw UnusableCompiler.
class Compiler {
public:
    virtual ~Compiler() = default;

    virtual CompilerKind kind() const = 0;
    virtual const std::string& path() const = 0;
    // In the driver's form: 13000 is CUDA 13.0.
    virtual int version() const = 0;
    // In rising order.
    virtual const std::vector<int>& architectures() const = 0;
    // Throws a Compile error with the compiler's output.
    virtual CompileResult compile(const CompileUnit& unit, const CompileJob& job) const = 0;

    // Such as "nvcc 13.0".
    std::string description() const;
    // The lowest accepted architecture that is at least `minimum`; the highest if none is.
    int architecture_from(int minimum) const;
    // The highest accepted architecture whose PTX runs on the device, or 0.
    int architecture_for(int device) const;
};

std::shared_ptr<const Compiler> make_nvcc(std::string path);
// Takes a path, or a name for the system to search for.
std::shared_ptr<const Compiler> make_nvrtc(std::string library);
// Takes the path of libcudafy_llvm.so.
std::shared_ptr<const Compiler> make_built_in(std::string library);

// "nvcc", "NVRTC" or "Clang".
std::string_view compiler_name(CompilerKind kind);

// "13.0" for 13000.
std::string cuda_version_text(int version);

} // namespace cudafy
