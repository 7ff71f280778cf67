// What a rank gets of a machine with the mock driver's two GPUs.
#include "platform/cores.h"
#include "variants_fixture.h"

namespace cudafy::test_support {
namespace {

class Rank : public Loaded {
protected:
    Rank() { set("CUDAFY_DEVICE", ""); }

    void become(unsigned rank, unsigned of) {
        set("OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(rank));
        set("OMPI_COMM_WORLD_LOCAL_SIZE", std::to_string(of));
    }

    int opened_gpu(cudafy_device_kind kind = CUDAFY_DEVICE_BEST) {
        cudafy_device_free(std::exchange(device_, nullptr));
        ok(cudafy_device_open(kind, 0, &device_));
        return mock::state().last_opened_gpu;
    }
};

TEST_F(Rank, RanksTakeTheGpusInTurn) {
    EXPECT_EQ(opened_gpu(), 0);
    for (unsigned rank = 0; rank < 5; ++rank) {
        become(rank, 5);
        EXPECT_EQ(opened_gpu(), rank % 2);
    }
}

TEST_F(Rank, ARankThatSeesOneGpuTakesIt) {
    mock::state().gpus = 1;
    become(3, 4);
    EXPECT_EQ(opened_gpu(), 0);
}

TEST_F(Rank, ANumberInTheProgramOrTheSettingWins) {
    become(1, 2);
    EXPECT_EQ(opened_gpu(CUDAFY_DEVICE_CUDA), 0);
    for (const auto& [setting, gpu] : {std::pair{"cuda", 1}, {"cuda:0", 0}, {"CUDA:1", 1}}) {
        set("CUDAFY_DEVICE", setting);
        EXPECT_EQ(opened_gpu(), gpu);
    }
    set("CUDAFY_DEVICE", "cuda:2");
    EXPECT_TRUE(contains(error_of([&] { opened_gpu(); }), "no CUDA device 2"));
    for (const char* setting : {"cuda:", "cuda:-1", "cuda:1x", "emulator:1"}) {
        set("CUDAFY_DEVICE", setting);
        EXPECT_TRUE(contains(error_of([&] { opened_gpu(); }), fmt::format("CUDAFY_DEVICE is '{}'", setting)));
    }
}

TEST_F(Rank, BesideOthersNoMemoryComesFromThePool) {
    for (const unsigned ranks : {1, 2}) {
        become(0, ranks);
        opened_gpu();
        ok(cudafy_array_free(device_, upload({1})));
        ok(cudafy_array_free(device_, upload({1})));
        ok(cudafy_synchronize(device_, 0));
        EXPECT_EQ(mock::state().pooled_bytes != 0, ranks == 1);
    }
}

TEST_F(Rank, TheEmulatorTakesItsShareUnlessItIsToldOtherwise) {
    if (platform::core_count() == 1)
        GTEST_SKIP() << "There is only one core to share.";
    const auto workers = [] {
        cudafy_properties properties{};
        ok(cudafy_device_describe(CUDAFY_DEVICE_EMULATOR, 0, &properties));
        return properties.multiprocessors;
    };
    set("CUDAFY_EMULATOR_CORES", "");
    EXPECT_GT(workers(), 1);
    become(0, 1024);
    EXPECT_EQ(workers(), 1);
    set("CUDAFY_EMULATOR_CORES", "3");
    EXPECT_EQ(workers(), 3);
}

} // namespace
} // namespace cudafy::test_support
