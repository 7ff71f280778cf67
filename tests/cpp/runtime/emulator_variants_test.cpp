// Code by kernel on the emulator: which form runs, what is compiled, and what the forms share.
#include "module/cache.h"
#include "platform/file_lock.h"
#include "variants_fixture.h"

#include <future>
#include <list>
#include <thread>

namespace cudafy::test_support {
namespace {

class EmulatorUnits : public Loaded {
protected:
    EmulatorUnits() {
        units_.kernel("a", "out[0] = table[1] + 10; out[1] = gridDim.x;");
        units_.variant("a_alone", {.no_overlap = true}, 1, "out[0] = table[1] + 20; out[1] = gridDim.x;");
        units_.variant("a_wide", {.no_overlap = true, .aligned = true}, 4,
                       "out[0] = table[1] + 30; out[1] = gridDim.x;");
        units_.kernel("b", "out[0] = table[0];");
        units_.variable("table", 2, {0, 1});
    }

    void start() {
        load(CUDAFY_DEVICE_EMULATOR, units_.module);
        in_ = upload({0, 0});
        out_ = upload({0, 0});
    }

    Ints run(const char* name, cudafy_array in, int blocks = 1) {
        launch(name, in, out_, blocks);
        return download(out_, 2);
    }

    static std::uint64_t compiled() { return Cache().usage().entries; }

    UnitModule units_{"__constant__ int table[2] = {1, 2};\n"};
    cudafy_array in_ = 0;
    cudafy_array out_ = 0;
};

TEST_F(EmulatorUnits, KeepsTheLaunchsThreadsUnlessAnotherFormIsForced) {
    for (const auto& [forced, result] :
         {std::pair{"", Ints{22, 9}}, {"plain", {12, 9}}, {"no-overlap", {22, 9}}, {"best", {32, 3}}}) {
        set("CUDAFY_VARIANT", forced);
        start();
        EXPECT_EQ(run("a", in_, 9), result) << forced;
        EXPECT_EQ(run("a", out_, 9), (Ints{12, 9})) << forced;
    }
    ok(cudafy_device_set_mode(device_, CUDAFY_EMULATOR_CHECK));
    EXPECT_EQ(run("a", in_), (Ints{12, 1}));
}

TEST_F(EmulatorUnits, AllFormsSeeOneVariable) {
    set("CUDAFY_VARIANT", "best");
    start();
    EXPECT_EQ(download(variable("table"), 2), (Ints{1, 2}));
    run("a", in_);
    write_to(variable("table"), {3, 4});
    EXPECT_EQ(run("a", in_)[0], 34);
    EXPECT_EQ(run("a", out_)[0], 14);
    EXPECT_EQ(run("b", in_)[0], 3);
}

TEST_F(EmulatorUnits, AVariableThatNoKernelReachesStillHasItsValue) {
    units_.append("__constant__ int spare[2] = {5, 6};\n");
    units_.variable("spare", 2, {});
    start();
    EXPECT_EQ(download(variable("spare"), 2), (Ints{5, 6}));
}

TEST_F(EmulatorUnits, OnlyWhatIsLaunchedIsCompiledAndItIsCachedByKernel) {
    units_.append("This belongs to no kernel, and is never parsed.\n");
    start();
    const std::uint64_t variables = compiled();
    run("b", in_);
    EXPECT_EQ(compiled(), variables + 1);

    units_.kernel("added", "out[0] = 1;");
    start();
    EXPECT_EQ(run("b", in_)[0], 1);
    EXPECT_EQ(compiled(), 2 * variables + 1);
}

// The claim is false here, as it would be if the translator wrongly found that the kernel does not write `out`.
TEST_F(EmulatorUnits, AWrongClaimOfNoOverlapGivesAWrongResult) {
    for (const std::string barrier : {"", "__syncthreads();"}) {
        const std::string name = barrier.empty() ? "straight" : "synchronised";
        const std::string body = "int before = in[0]; out[0] = before + 1; " + barrier + " out[1] = in[0];";
        units_.kernel(name, body).parameters[1].written = false;
        units_.variant(name + "_alone", {.no_overlap = true}, 1, body);
        for (const auto& [forced, result] : {std::pair{"plain", Ints{1, 1}}, {"best", {1, 0}}}) {
            set("CUDAFY_VARIANT", forced);
            start();
            EXPECT_EQ(run(name.c_str(), out_), result) << name << " " << forced;
        }
    }
}

TEST_F(EmulatorUnits, AGraphKeepsItsFormThroughAChangeOfModeAndFailsOnceItIsUnloaded) {
    set("CUDAFY_VARIANT", "no-overlap");
    start();
    const cudafy_graph graph = record([&] { launch("a", in_, out_); });
    ok(cudafy_device_set_mode(device_, CUDAFY_EMULATOR_CHECK));
    ok(cudafy_graph_launch(device_, graph, 0));
    EXPECT_EQ(download(out_, 2), (Ints{22, 1}));
    ok(cudafy_program_unload(device_, program_));
    EXPECT_TRUE(contains(error_of([&] { ok(cudafy_graph_launch(device_, graph, 0)); }), "unloaded"));
}

// A compile waits for the lock of its entry in the cache. Scalar code is compiled first, and then vector code.
TEST_F(EmulatorUnits, ACompileThatIsHeldUpHoldsUpNoOtherLaunch) {
    const auto launch_large = [&] { launch("a", in_, out_, 1024, 64); };
    for (const bool has_scalar_code : {false, true}) {
        Cache().clear();
        start();
        run("b", in_);
        if (has_scalar_code)
            run("a", in_);
        const std::vector<platform::FileEntry> before = platform::list_files(path("cache"));
        launch_large();
        std::list<platform::FileLock> held;
        for (const platform::FileEntry& file : platform::list_files(path("cache"))) {
            if (std::ranges::count(before, file.name, &platform::FileEntry::name) == 0) {
                platform::remove_file(path("cache/" + file.name));
                held.emplace_back(path("cache/" + file.name + ".lock"), std::chrono::seconds(1));
            }
        }
        ASSERT_EQ(held.size(), has_scalar_code ? 1U : 2U);

        start();
        std::future<void> other = std::async(std::launch::async, launch_large);
        for (int round = 0; round < 20; ++round) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            EXPECT_EQ(run("b", in_)[0], 1);
        }
        EXPECT_EQ(other.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
        held.clear();
        other.get();
        EXPECT_EQ(download(out_, 2), (Ints{22, 1024}));
    }
}

} // namespace
} // namespace cudafy::test_support
