// Stand-ins for nvcc, and the real one where a test needs it.
#pragma once

#include "sandbox.h"
#include "toolchain/toolkit.h"

#include <algorithm>

// In CI, a missing toolkit is a failure.
#define REQUIRE_COMPILER(kind)                                                                                         \
    if (const auto search = ::cudafy::find_compiler(kind); !search.compiler) {                                         \
        ASSERT_FALSE(::cudafy::platform::environment_variable("CI")) << not_found_message(kind, search);               \
        GTEST_SKIP() << not_found_message(kind, search);                                                               \
    }

namespace cudafy::test_support {

class FakeToolkit : public Sandbox {
protected:
    // Answers nvcc's questions as that release, runs `compile` for a compile, and logs each start.
    std::string install_nvcc(std::string_view compile = R"(echo "code for $*" > module.out)",
                             std::string_view release = "13.0") {
        write_script("toolkit/bin/nvcc",
                     fmt::format(R"(echo "$*" >> '{}'
case "$1" in
--version) echo "Cuda compilation tools, release {}, V0" ;;
--list-gpu-arch) printf 'compute_%s\n' 75 80 86 100 90 {} ;;
*) {} ;;
esac)",
                                 path("nvcc.log"), release, release < "13" ? "50 61 70" : "", compile));
        set("CUDA_PATH", path("toolkit"));
        set("CUDAFY_COMPILER", "nvcc");
        return path("toolkit/bin/nvcc");
    }

    std::string nvcc_log() const { return platform::try_read_file(path("nvcc.log")).value_or(""); }

    std::ptrdiff_t compiles() const {
        const std::string log = replaced(nvcc_log(), "module.cu\n", "\1");
        return std::ranges::count(log, '\1');
    }
};

} // namespace cudafy::test_support
