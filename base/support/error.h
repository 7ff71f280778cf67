// The one exception type of the C++ code. Its kind decides which .NET exception the user sees.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace cudafy {

enum class ErrorKind : std::uint8_t {
    Input,    // A file or module is missing, damaged or of the wrong sort: CudafyException.
    Language, // Code that cannot be translated: CudafyLanguageException.
    Compile,  // A CUDA compiler is missing, failed or timed out: CudafyCompileException.
    Host,     // Misuse of a device, a driver error or a fault in a kernel: CudafyHostException.
    Argument, // ArgumentException.
    Internal, // A bug of ours: CudafyFatalException.
};

class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    ErrorKind kind() const { return kind_; }

private:
    ErrorKind kind_;
};

template <typename... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

} // namespace cudafy
