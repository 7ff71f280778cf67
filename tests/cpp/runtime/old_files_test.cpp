// Files of earlier formats run on both devices.
#include "module/cdfy.h"
#include "variants_fixture.h"

namespace cudafy::test_support {
namespace {

class Format1 : public Loaded {
protected:
    const Module module_ = load_cdfy("fixtures/modules/format-1-built.cdfy");
};

TEST_F(Format1, RunsOnTheEmulatorWhichItsVariantsAreNotFor) {
    for (const char* forced : {"", "best"}) {
        set("CUDAFY_VARIANT", forced);
        load(CUDAFY_DEVICE_EMULATOR, module_);
        const cudafy_array out = upload({0, 0, 0, 0});
        write_to(variable("Weights"), {-1});
        launch("Weigh", upload({3, 5, 7, 10}), out, 1, 4);
        EXPECT_EQ(download(out, 4), (Ints{-2, 50, 1300, 55'000}));

        const int from = 1, to = 3, per_thread = 1;
        const cudafy_type* type = cudafy_primitive(CUDAFY_INT32);
        launch("For_Square_lambda", {{type, &from}, {type, &to}, {type, &per_thread}, {.array = out}},
               {{1, 1, 1}, {32, 1, 1}, 0, 0});
        EXPECT_EQ(download(out, 4), (Ints{-2, 2500, 1'690'000, 55'000}));
        EXPECT_TRUE(contains(error_of([&] { launch("Shift", out, out, 1, 5); }), "Series.cs:19"));
    }
}

TEST_F(Format1, RunsItsOwnPtxOnAGpuWithItsVariantsAndDeeperStacks) {
    set("CUDAFY_COMPILER", "none");
    load(CUDAFY_DEVICE_CUDA, module_);
    EXPECT_EQ(mock::state().loaded_image, module_.images.at(0).data);
    EXPECT_EQ(mock::state().stack_size, 16384U);
    EXPECT_EQ(download(variable("Weights"), 4), (Ints{1, 10, 100, 1000}));
    const cudafy_array out = upload({0});
    launch("Weigh", upload({3}), out);
    launch("Weigh", out, out);
    ok(cudafy_synchronize(device_, 0));
    EXPECT_EQ(mock::state().launched, (std::vector<std::string>{"Weigh_restricted", "Weigh"}));
}

TEST_F(Format1, IsWrittenAgainWithNothingLost) {
    const Module again = read_cdfy(write_cdfy(module_), "");
    EXPECT_EQ(again, module_);
    EXPECT_EQ(current_images(again).size(), 1U);
}

using CudafyNet = Loaded;

TEST_F(CudafyNet, ItsFileIsCompiledFromItsSourceForEitherDevice) {
    REQUIRE_COMPILER(CompilerKind::Nvrtc);
    cudafy_module* file = nullptr;
    ok(cudafy_module_read_file("fixtures/modules/Tint.cdfy", &file));
    const std::unique_ptr<cudafy_module> owned(file);
    // The C parameters: one pixel, which is an alpha and a level, the image's two lengths, and the bias.
    std::vector<Parameter>& parameters = file->module.manifest.functions.at(0).parameters;
    const Parameter length{.type = int32};
    parameters = {{.passing = Passing::Pointer, .type = int32}, length, length, parameters.at(2)};
    const int one = 1;
    const float bias = 2.5F;
    const cudafy_argument count{cudafy_primitive(CUDAFY_INT32), &one};
    mock::state().kernels["Apply"] = [](const auto&) {};
    for (const cudafy_device_kind kind : {CUDAFY_DEVICE_CUDA, CUDAFY_DEVICE_EMULATOR}) {
        load(kind, file->module);
        const cudafy_array pixel = upload({7, 0});
        launch("Apply", {{.array = pixel}, count, count, {cudafy_primitive(CUDAFY_FLOAT32), &bias}},
               {{1, 1, 1}, {1, 1, 1}, 0, 0});
        EXPECT_EQ(download(pixel, 2), (Ints{7, kind == CUDAFY_DEVICE_CUDA ? 0 : std::bit_cast<int>(bias)}));
    }
    EXPECT_EQ(mock::state().launched, std::vector<std::string>{"Apply"});
}

} // namespace
} // namespace cudafy::test_support
