// Choice by measurement, on the mock driver. Its clock says what each shape of launch takes, so no test is timed.
#include "../translator/translated.h"
#include "builder/translated.h"
#include "module/cache.h"
#include "variants/background.h"
#include "variants_fixture.h"

#include <set>
#include <sstream>

namespace cudafy::test_support {
namespace {

constexpr int blocks = 400;
constexpr int threads = 256;

class Tuning : public Loaded {
protected:
    Tuning() {
        set("CUDAFY_COMPILER", "clang");
        set("CUDAFY_TUNE", "");
        mock::state().on_load = [this](const std::string&) { ++loads_; };
        // Four neighbours a thread are fastest.
        mock::state().duration = [](unsigned grid, unsigned block) {
            return grid * block == blocks * threads / 4 ? 1.0 : 4.0;
        };
    }

    void start() {
        load(CUDAFY_DEVICE_CUDA, module_);
        source_ = upload(Ints(blocks * threads));
        target_ = upload(Ints(blocks * threads));
        mock::state().launched.clear();
        loads_ = 0;
    }

    // The entry point that ran last.
    std::string run(int launches = 1, int grid = blocks) {
        for (int i = 0; i < launches; ++i) {
            launch("Double", source_, target_, grid, threads);
            ok(cudafy_synchronize(device_, 0));
            variants::wait_for_background();
        }
        return mock::state().launched.back();
    }

    double time_of(int launches) {
        const double before = mock::state().milliseconds;
        run(launches);
        return mock::state().milliseconds - before;
    }

    Module module_ = translated_module(translate(request_for("Release", "Tunable")), "Tunable", {});
    cudafy_array source_ = 0;
    cudafy_array target_ = 0;
    std::atomic<int> loads_ = 0;
};

TEST_F(Tuning, TheFastestIsFoundOnTheProgramsOwnLaunchesAndRemembered) {
    start();
    EXPECT_EQ(run(20), "Double_restricted");
    EXPECT_EQ(loads_, 1);
    EXPECT_EQ(run(180), "Double_tuned");
    EXPECT_EQ(mock::state().launched.size(), 200U);
    const int tried = loads_;
    EXPECT_GT(tried, 4);
    EXPECT_EQ(time_of(100), 100);
    EXPECT_EQ(loads_, tried);

    start();
    EXPECT_EQ(run(), "Double_restricted");
    EXPECT_EQ(run(8), "Double_tuned");
    EXPECT_EQ(time_of(100), 100);
    EXPECT_EQ(loads_, 2);
}

TEST_F(Tuning, RanksCompileEachCandidateOnceAndKeepTheirChoiceApart) {
    set("OMPI_COMM_WORLD_LOCAL_RANK", "0");
    set("OMPI_COMM_WORLD_LOCAL_SIZE", "4");
    install_nvcc(R"(sleep 0.05; cksum < module.cu >> "$CUDA_PATH/compiled"; cp module.cu module.out)");
    for (const char* entry : {"Double_restricted", "Double_tuned"})
        mock::state().kernels[entry] = [](const auto&) {};
    std::vector<pid_t> ranks(4);
    for (pid_t& rank : ranks)
        rank = start_child([&] {
            start();
            return run(200) == "Double_tuned";
        });
    for (const pid_t rank : ranks)
        EXPECT_EQ(wait_status(rank), 0);
    std::istringstream log(platform::read_file(path("toolkit/compiled")));
    std::set<std::string> sources;
    for (std::string line; std::getline(log, line);)
        EXPECT_TRUE(sources.insert(line).second) << line;
    EXPECT_GT(sources.size(), 4U);

    start();
    EXPECT_EQ(run(9), "Double_tuned");
    set("OMPI_COMM_WORLD_LOCAL_SIZE", "1");
    start();
    EXPECT_EQ(run(9), "Double_restricted");
}

TEST_F(Tuning, AGainWithinTheSpreadOfTheTimesChangesNothing) {
    mock::state().duration = [turn = 0](unsigned grid, unsigned block) mutable {
        return (grid == blocks && block == threads ? 4.0 : 3.8) + ++turn % 7 * 0.2;
    };
    start();
    run(250);
    EXPECT_GT(loads_, 4);
    EXPECT_EQ(run(), "Double_restricted");
}

TEST_F(Tuning, AVariantServesOnlyTheLaunchesThatItWasMadeFor) {
    start();
    ASSERT_EQ(run(200), "Double_tuned");
    EXPECT_EQ(run(1, blocks - 1), "Double_restricted");
    launch("Double", target_, target_, blocks, threads);
    launch("Double", view(source_, 0, 1000), target_, blocks, threads);
    EXPECT_EQ(run(), "Double_tuned");
    EXPECT_EQ(mock::state().launched.end()[-3], "Double");
    EXPECT_EQ(mock::state().launched.end()[-2], "Double");
}

TEST_F(Tuning, AValueThatKeepsChangingDoesNotKeepCompiling) {
    mock::state().duration = [](unsigned grid, unsigned block) { return grid * block * 4e-5; };
    start();
    const auto run_growing = [&](int from, int to) {
        for (int grid = from; grid < to; ++grid)
            run(1, grid);
    };
    run_growing(blocks, 2 * blocks);
    const int tried = loads_;
    run_growing(2 * blocks, 5 * blocks);
    EXPECT_EQ(loads_, tried);
    EXPECT_EQ(mock::state().launched.back(), "Double_tuned");
}

TEST_F(Tuning, ShortLaunchesAreLeftAlone) {
    mock::state().duration = [](unsigned, unsigned) { return 0.01; };
    start();
    EXPECT_EQ(run(20'000), "Double_restricted");
    EXPECT_EQ(loads_, 1);
}

TEST_F(Tuning, AGraphKeepsWhatItWasRecordedWith) {
    start();
    const auto record_one = [&] { return record([&] { launch("Double", source_, target_, blocks, threads); }); };
    const cudafy_graph early = record_one();
    run(200);
    for (const auto& [graph, entry] : {std::pair{early, "Double_restricted"}, {record_one(), "Double_tuned"}}) {
        ok(cudafy_graph_launch(device_, graph, 0));
        ok(cudafy_synchronize(device_, 0));
        EXPECT_EQ(mock::state().launched.back(), entry);
    }
}

TEST_F(Tuning, TheSwitchSaysWhenVariantsAreMade) {
    set("CUDAFY_TUNE", "off");
    start();
    EXPECT_EQ(run(200), "Double_restricted");
    EXPECT_EQ(loads_, 1);
    set("CUDAFY_TUNE", "eager");
    start();
    EXPECT_EQ(run(), "Double_tuned");
    set("CUDAFY_TUNE", "on");
    EXPECT_EQ(error_of([&] { start(); }), "CUDAFY_TUNE is 'on', but must be background, eager or off.");
}

TEST_F(Tuning, WithNoCompilerTheBuiltCodeRuns) {
    module_.images.push_back({.architecture = 75,
                              .data =
                                  ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry Double() { ret; }\n"
                                  ".visible .entry Double_restricted() { ret; }\n",
                              .key = code_key(compile_unit(module_))});
    set("CUDAFY_COMPILER", "none");
    for (const char* setting : {"background", "eager"}) {
        set("CUDAFY_TUNE", setting);
        start();
        EXPECT_EQ(run(200), "Double_restricted");
        EXPECT_EQ(loads_, 1);
    }
}

TEST_F(Tuning, ExplainsWhatRanAndWhichChecksRemain) {
    set("CUDAFY_EXPLAIN", "1");
    start();
    ::testing::internal::CaptureStderr();
    run(200);
    launch("Double", view(source_, 0, 1000), target_, blocks, threads);
    const std::string told = ::testing::internal::GetCapturedStderr();
    EXPECT_TRUE(contains(told, "runs Double_tuned (4 x 1 threads merged"));
    EXPECT_TRUE(contains(told, "since it took 1 ms against 4 ms. No checks remain."));
    EXPECT_TRUE(
        contains(told, "the guard of Double_restricted does not hold for these sizes. Checks remain at Shapes.cs:"));
}

} // namespace
} // namespace cudafy::test_support
