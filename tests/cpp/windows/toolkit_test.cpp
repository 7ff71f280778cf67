#include "../testing/sandbox.h"
#include "builder/compile.h"
#include "platform/library.h"
#include "toolchain/toolkit.h"

namespace cudafy {
namespace {

using namespace cudafy::test_support;

class Toolkit : public Sandbox {
protected:
    Toolkit() {
        for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"})
            set(name, "");
        set("ProgramFiles", path("Program Files"));
    }

    std::string install(const std::string& file, const char* fake = "fake_nvrtc.dll") {
        return platform::absolute_path(
            write(file, platform::read_file(platform::join_path(platform::own_folder(), fake))));
    }

    const std::string installed_ = "Program Files/NVIDIA GPU Computing Toolkit/CUDA/";
};

TEST_F(Toolkit, NvrtcServesWhereNvccHasNoVisualCpp) {
    install(installed_ + "v13.0/bin/nvcc.exe", "fake_program.exe");
    install(installed_ + "v13.0/bin/x64/nvrtc64_130_0.dll");
    const std::string header = write(installed_ + "v13.0/include/cuda_fp16.h", "");
    const Module module{.sources = {{"extern \"C\" __global__ void k() {}\n"}}};

    const Image image = compile_image(module, ImageKind::Ptx, 0, {}).image.value();
    EXPECT_EQ(image.compiler, "NVRTC 13.0");
    EXPECT_TRUE(contains(image.data, "-I" + platform::absolute_path(platform::parent_folder(header))));

    set("CUDAFY_COMPILER", "nvcc");
    const Compilation forced = compile_image(module, ImageKind::Ptx, 0, {});
    EXPECT_FALSE(forced.image);
    EXPECT_TRUE(contains(forced.problems.broken, "Visual C++"));
}

TEST_F(Toolkit, TheNewestInstalledIsTakenUnlessAVariableNamesOne) {
    install(installed_ + "v9.2/bin/nvrtc64_120_0.dll");
    install(installed_ + "v12.1/bin/nvrtc64_120_0.dll");
    const std::string newest = install(installed_ + "v12.9/bin/nvrtc64_120_0.dll");
    EXPECT_EQ(find_compiler(CompilerKind::Nvrtc).compiler->path(), newest);

    const std::string conda = install("conda/Library/bin/nvrtc64_120_0.dll");
    set("CONDA_PREFIX", path("conda"));
    EXPECT_EQ(find_compiler(CompilerKind::Nvrtc).compiler->path(), conda);
}

TEST_F(Toolkit, AMathsLibraryIsFoundInAToolkitOrOnThePath) {
    EXPECT_TRUE(contains(find_toolkit_library("cublas", {13, 12}).problem, "was not found"));
    install(installed_ + "v12.4/bin/cublas64_12.dll");
    EXPECT_TRUE(find_toolkit_library("cublas", {13, 12}).library);

    install("elsewhere/cufft64_11.dll");
    set("PATH", path("absent") + ";" + path("elsewhere"));
    EXPECT_TRUE(find_toolkit_library("cufft", {12, 11}).library);
}

} // namespace
} // namespace cudafy
