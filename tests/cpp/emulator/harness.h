// Runs hand-written CUDA C on an emulator of its own.
#pragma once

#include "contract/native_abi.h"
#include "device/device.h"
#include "module/module.h"

#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <vector>

namespace cudafy::emulator {

// Sets an environment variable for its own lifetime.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value);
    ~ScopedVariable();

private:
    const char* name_;
    std::optional<std::string> earlier_;
};

struct Shape {
    Extent grid{1, 1, 1};
    Extent block{1, 1, 1};
    std::uint32_t shared_bytes = 0;
};

inline Shape line(std::uint32_t blocks, std::uint32_t threads) {
    return {{blocks, 1, 1}, {threads, 1, 1}};
}

class Emulated {
public:
    // `vectors` is a value of CUDAFY_EMULATOR_VECTORS. KERNEL stands for `extern "C" __global__ void`.
    Emulated(const std::string& source, const char* vectors);

    // Device memory, which the host can use directly.
    template <typename T>
    std::span<T> array(std::size_t count, T fill = {}) {
        const std::span<T> memory(static_cast<T*>(host_pointer(device_->allocate(count * sizeof(T)))), count);
        for (T& element : memory)
            element = fill;
        return memory;
    }

    // A span is passed as a pointer. Returns the path that ran.
    template <typename... Arguments>
    Path launch(const std::string& kernel, const Shape& shape, const Arguments&... arguments) {
        arguments_.clear();
        (pack(arguments), ...);
        return launch_packed(kernel, shape);
    }

    // The message of the Error that the launch throws, or nothing.
    template <typename... Arguments>
    std::string failure_of(const std::string& kernel, const Shape& shape, const Arguments&... arguments) {
        try {
            launch(kernel, shape, arguments...);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return "";
    }

    Device& device() { return *device_; }
    Program& program() { return *program_; }
    Kernel& kernel(const std::string& name);

private:
    template <typename T>
    void pack(const T& value) {
        const std::size_t offset = (arguments_.size() + alignof(T) - 1) / alignof(T) * alignof(T);
        arguments_.resize(offset + sizeof value);
        std::memcpy(&arguments_[offset], static_cast<const void*>(&value), sizeof value);
    }

    template <typename T>
    void pack(const std::span<T>& array) {
        pack(static_cast<const void*>(array.data()));
    }

    Path launch_packed(const std::string& name, const Shape& shape);

    Module module_;
    std::unique_ptr<Device> device_;
    std::unique_ptr<Program> program_;
    std::map<std::string, std::unique_ptr<Kernel>> kernels_;
    std::vector<std::byte> arguments_;
};

// A test that runs with scalar code, and again with vector code wherever the kernel allows it.
class OnBothPaths : public testing::TestWithParam<const char*> {
protected:
    static Emulated load(const std::string& source) { return {source, GetParam()}; }
    // The path of a kernel that can be vectorised.
    static Path vectors_or(Path scalar) { return std::string(GetParam()) == "always" ? Path::Vectors : scalar; }
};

// NOLINTBEGIN(bugprone-macro-parentheses): `suite` is a name.
#define CUDAFY_ON_BOTH_PATHS(suite)                                                                                    \
    using suite = OnBothPaths;                                                                                         \
    INSTANTIATE_TEST_SUITE_P(Vectors, suite, testing::Values("never", "always"),                                       \
                             [](const auto& test) { return std::string(test.param); })
// NOLINTEND(bugprone-macro-parentheses)

// A number from the environment, for a longer run.
unsigned setting(const char* name, const char* fallback);

testing::AssertionResult contains(const std::string& text, const std::string& part);

} // namespace cudafy::emulator
