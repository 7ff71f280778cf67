// Code by kernel on the mock driver: what is loaded, which variant runs, and what the variants share.
#include "manifest/fault_record.h"
#include "variants_fixture.h"

#include <cstring>
#include <future>

namespace cudafy::test_support {
namespace {

using Names = std::vector<std::string>;

class GpuUnits : public Loaded {
protected:
    GpuUnits() {
        units_.kernel("a");
        units_.variant("a_alone", {.no_overlap = true}, 1);
        units_.variant("a_wide", {.no_overlap = true, .aligned = true}, 4);
        units_.kernel("b");
        units_.kernel("deep").stack_bytes = 8192;
        units_.kernel("c");
        units_.variable("table", 2, {0, 1});
        units_.variable("live", 2, {3}, true);
        units_.module.manifest.fault_sites = {{.exception = "First", .kernels = {0}},
                                              {.exception = "Second", .kernels = {1}}};
        std::string ptx = ".const .align 4 .b8 table[8] = {1, 0, 0, 0, 2};\n.const .align 4 .b8 live[8];\n"
                          ".global .align 8 .b8 cudafy_fault[48];\n";
        for (const char* symbol : {"a", "a_alone", "a_wide", "b", "deep", "c"}) {
            ptx += fmt::format(".visible .entry {}() {{ ret; }}\n", symbol);
            mock::state().kernels[symbol] = [this](const auto&) { seen_ = own("table"); };
        }
        units_.add_ptx(ptx);
        mock::state().on_load = [this](const std::string& image) { loads_.push_back(entries_of(image)); };
    }

    static Ints own(const char* symbol) {
        Ints values(2);
        std::memcpy(values.data(), mock::own_global(symbol).data(), 2 * sizeof(int));
        return values;
    }

    static std::string entries_of(const std::string& image) {
        std::string names;
        for (std::size_t at = 0; (at = image.find(".entry ", at)) != std::string::npos; at += 7)
            names += image.substr(at + 7, image.find('(', at) - at - 7) + ";";
        return names;
    }

    void start() {
        load(CUDAFY_DEVICE_CUDA, units_.module);
        in_ = upload({0, 0});
        out_ = upload({0, 0});
    }

    // The entry point that ran.
    std::string run(const char* name, cudafy_array in, int blocks = 1) {
        launch(name, in, out_, blocks, 256);
        ok(cudafy_synchronize(device_, 0));
        return mock::state().launched.back();
    }

    Ints table_seen_by(const char* name, cudafy_array in) {
        run(name, in);
        return seen_;
    }

    UnitModule units_;
    Names loads_;
    Ints seen_;
    cudafy_array in_ = 0;
    cudafy_array out_ = 0;
};

TEST_F(GpuUnits, OnlyWhatIsLaunchedIsLoadedAndOnlyOnce) {
    start();
    EXPECT_EQ(loads_, Names());
    for (int round = 0; round < 2; ++round) {
        run("a", in_);
        run("b", in_);
    }
    EXPECT_EQ(loads_, (Names{"a_alone;", "b;"}));
    run("a", out_);
    EXPECT_EQ(loads_, (Names{"a_alone;", "b;", "a;"}));
}

TEST_F(GpuUnits, WithNoImageEachLaunchedFormIsCompiledAlone) {
    REQUIRE_LINUX("The stand-in for nvcc is a shell script.");
    units_.module.images.clear();
    set("CUDAFY_COMPILER", "none");
    EXPECT_TRUE(contains(error_of([&] { start(); }), "It holds no compiled code. No CUDA compiler"));
    install_nvcc("cp module.cu module.out");
    mock::state().kernels["b"] = [](const auto&) {};
    start();
    EXPECT_EQ(compiles(), 0);
    run("b", in_);
    EXPECT_EQ(compiles(), 1);
    EXPECT_EQ(mock::state().loaded_image,
              "// The prelude.\nextern \"C\" __global__ void b(int*  in, int, int*  out, int) {  }\n");
}

TEST_F(GpuUnits, ACompileThatFailsIsReportedByTheLaunchAndTriedAgain) {
    REQUIRE_LINUX("The stand-in for nvcc is a shell script.");
    units_.module.images.clear();
    install_nvcc(
        fmt::format("test -f '{}' && cp module.cu module.out || (echo 'error: oops'; exit 1)", path("mended")));
    mock::state().kernels["b"] = [](const auto&) {};
    start();
    EXPECT_TRUE(contains(error_of([&] { run("b", in_); }), "oops"));
    write("mended", "");
    EXPECT_EQ(run("b", in_), "b");
}

TEST_F(GpuUnits, AnEditedSourceIsOneUnit) {
    units_.module.sources[0].text += "// edited\n";
    units_.module.images[0].key = code_key(compile_unit(units_.module));
    start();
    run("b", in_);
    EXPECT_EQ(loads_, Names{"a;a_alone;a_wide;b;deep;c;"});
}

TEST_F(GpuUnits, BlocksAreMergedOnlyIfTheArraysAreAlignedAndTheRestFillTheGpu) {
    start();
    // The mock has one multiprocessor, so it takes 4 x 2048 threads.
    EXPECT_EQ(run("a", in_, 31), "a_alone");
    EXPECT_EQ(mock::state().last_grid_x, 31U);
    EXPECT_EQ(run("a", in_, 33), "a_wide");
    EXPECT_EQ(mock::state().last_grid_x, 9U);
    EXPECT_EQ(run("a", view(in_, 1, 1), 33), "a_alone");
    EXPECT_EQ(run("a", out_, 33), "a");
}

TEST_F(GpuUnits, TheSwitchForcesAFormWhoseFactsHold) {
    for (const auto& [forced, entry] : {std::pair{"plain", "a"}, {"no-overlap", "a_alone"}, {"best", "a_wide"}}) {
        set("CUDAFY_VARIANT", forced);
        start();
        EXPECT_EQ(run("a", in_, 1), entry);
        EXPECT_EQ(run("a", in_, 1000), entry);
        EXPECT_EQ(run("a", out_), "a");
    }
    set("CUDAFY_VARIANT", "fastest");
    EXPECT_EQ(error_of([&] { start(); }), "CUDAFY_VARIANT is 'fastest', but must be plain, no-overlap, best or tuned.");
}

TEST_F(GpuUnits, OnlyAKernelThatRecursesDeepensTheStacks) {
    mock::state().kernels["deep"] = [](const auto&) {};
    start();
    run("b", in_);
    EXPECT_EQ(mock::state().stack_size, 1024U);
    run("deep", in_);
    EXPECT_EQ(mock::state().stack_size, 8192U);
}

TEST_F(GpuUnits, PrintingMoreThanTheDriverKeepsIsToldOnce) {
    std::string& ptx = units_.module.images.at(0).data;
    ptx.replace(ptx.find(".visible .entry deep() {"), 24,
                ".global .align 8 .b8 cudafy_printed[8];\n.visible .entry deep() { mov.u64 %rd1, cudafy_printed;");
    char lines = 0;
    mock::state().kernels["deep"] = [&](const auto&) {
        char& count = mock::own_global("cudafy_printed")[0];
        count = static_cast<char>(count + lines);
    };
    start();
    const auto told_after = [&](char printed) {
        lines = printed;
        ::testing::internal::CaptureStderr();
        run("deep", in_);
        return ::testing::internal::GetCapturedStderr();
    };
    EXPECT_TRUE(contains(told_after(mock::print_buffer_lines + 1), "printed 101 lines"));
    EXPECT_EQ(told_after(mock::print_buffer_lines), "");
}

TEST_F(GpuUnits, AVariableHasItsFirstValueBeforeAnyKernelIsLoaded) {
    start();
    EXPECT_EQ(download(variable("table"), 2), (Ints{1, 2}));
    EXPECT_EQ(download(variable("live"), 2), (Ints{0, 0}));
    EXPECT_EQ(loads_, Names{""});
}

TEST_F(GpuUnits, AWriteReachesTheFormsLoadedBeforeAndAfterIt) {
    start();
    EXPECT_EQ(table_seen_by("a", in_), (Ints{1, 2}));
    write_to(variable("table"), {7}, 1);
    EXPECT_EQ(table_seen_by("a", in_), (Ints{1, 7}));
    EXPECT_EQ(table_seen_by("a", out_), (Ints{1, 7}));

    EXPECT_TRUE(contains(error_of([&] { run("c", in_); }), "reads 'live', whose value only .NET can compute"));
    write_to(variable("live"), {5, 6});
    mock::state().kernels["c"] = [&](const auto&) { seen_ = own("live"); };
    EXPECT_EQ(table_seen_by("c", in_), (Ints{5, 6}));
}

TEST_F(GpuUnits, EveryKindOfWriteIsPassedOn) {
    start();
    const cudafy_array table = variable("table");
    run("a", in_);
    ok(cudafy_array_clear(device_, table, 0, 1, 0));
    EXPECT_EQ(table_seen_by("a", in_), (Ints{0, 2}));
    ok(cudafy_copy_between(device_, upload({3, 4}), 0, device_, table, 0, 2, 0));
    EXPECT_EQ(table_seen_by("a", in_), (Ints{3, 4}));
    write_to(view(table, 1, 1), {9});
    EXPECT_EQ(table_seen_by("a", in_), (Ints{3, 9}));

    mock::state().parameter_counts["deep"] = 3;
    mock::state().kernels["deep"] = [](const auto& values) { *std::bit_cast<int*>(values[2]) = 8; };
    launch("deep", in_, table);
    EXPECT_EQ(table_seen_by("a", in_), (Ints{8, 9}));

    cudafy_device* peer = nullptr;
    ok(cudafy_device_open_exactly(CUDAFY_DEVICE_CUDA, 1, &peer));
    std::swap(peer, device_);
    ok(cudafy_copy_between(device_, upload({5, 6}), 0, peer, table, 0, 2, 3));
    std::swap(peer, device_);
    EXPECT_EQ(table_seen_by("a", in_), (Ints{5, 6}));
    cudafy_device_free(peer);
}

TEST_F(GpuUnits, QueuedWritesKeepTheirOrderWithLaunches) {
    std::vector<Ints> history;
    mock::state().kernels["a_alone"] =
        mock::state().kernels["b"] = [&](const auto&) { history.push_back(own("table")); };
    start();
    const cudafy_array table = variable("table");
    const Ints first{3, 4};
    const Ints second{5, 6};
    write_to(table, first, 0, 1);
    launch("a", in_, out_, 1, 1, 1);
    write_to(table, second, 0, 1);
    launch("a", in_, out_, 1, 1, 1);
    launch("b", in_, out_, 1, 1, 1);
    ok(cudafy_synchronize(device_, 1));
    EXPECT_EQ(history, (std::vector{first, second, second}));
}

TEST_F(GpuUnits, AGraphsWriteReachesItsOwnKernelsAndThoseLoadedLater) {
    start();
    const cudafy_array table = variable("table");
    Ints values{3, 4};
    const cudafy_graph graph = record([&] {
        write_to(table, values);
        launch("a", in_, out_);
    });
    EXPECT_EQ(table_seen_by("b", in_), (Ints{1, 2}));
    values[0] = 5;
    ok(cudafy_graph_launch(device_, graph, 1));
    ok(cudafy_synchronize(device_, 1));
    EXPECT_EQ(seen_, (Ints{5, 4}));
    EXPECT_EQ(table_seen_by("b", in_), (Ints{5, 4}));
}

TEST_F(GpuUnits, AFaultInAnyFormIsReportedOnce) {
    const auto failing_at = [](int site) {
        return [site](const auto&) {
            const FaultRecord record{site + 1};
            // It is of format 1's size, which is less than today's.
            auto& global = mock::own_global(fault_record_symbol);
            std::memcpy(global.data(), &record, global.size());
        };
    };
    mock::state().kernels["a_alone"] = failing_at(0);
    mock::state().kernels["b"] = failing_at(1);
    start();
    launch("a", out_, out_);
    EXPECT_TRUE(contains(error_of([&] { run("b", in_); }), "Second in kernel 'b'"));
    launch("a", in_, out_);
    EXPECT_TRUE(contains(error_of([&] { run("b", in_); }), "First in kernel 'a'"));
    mock::state().kernels["a_alone"] = mock::state().kernels["b"] = [](const auto&) {};
    launch("a", in_, out_);
    EXPECT_EQ(run("b", in_), "b");
}

TEST_F(GpuUnits, ASelectedKernelReportsItsOwnFaultSite) {
    mock::state().kernels["b"] = [](const auto&) { mock::own_global(fault_record_symbol)[0] = 2; };
    units_.module = Module(KernelSelector(units_.module).select(1));
    set("CUDAFY_COMPILER", "none");
    start();
    EXPECT_TRUE(contains(error_of([&] { run("b", in_); }), "Second in kernel 'b'"));
}

class HeldCompile : public GpuUnits {
protected:
    // Returns while another thread's launch of `b` is inside the driver's compiler.
    void hold() {
        mock::state().on_load = [this](const std::string& image) {
            if (entries_of(image) == "b;") {
                compiling_.set_value();
                released_.get_future().wait();
            }
        };
        start();
        launching_ = std::async(std::launch::async, [&] { return error_of([&] { launch("b", in_, out_); }); });
        compiling_.get_future().wait();
    }

    // The other thread's error.
    std::string release() {
        released_.set_value();
        return launching_.get();
    }

    std::promise<void> compiling_;
    std::promise<void> released_;
    std::future<std::string> launching_;
};

TEST_F(HeldCompile, HoldsUpNoOtherLaunchAndMissesNoWrite) {
    hold();
    EXPECT_EQ(run("a", in_), "a_alone");
    write_to(variable("table"), {8, 9});
    EXPECT_EQ(release(), "(no error)");
    ok(cudafy_synchronize(device_, 0));
    EXPECT_EQ(mock::state().launched.back(), "b");
    EXPECT_EQ(seen_, (Ints{8, 9}));
}

TEST_F(HeldCompile, SurvivesTheUnloadingOfItsModule) {
    hold();
    ok(cudafy_program_unload(device_, program_));
    EXPECT_TRUE(contains(release(), "The module was unloaded"));
}

TEST_F(HeldCompile, EndsBeforeItsDeviceCloses) {
    hold();
    const std::future<void> closing = std::async(std::launch::async, [&] { cudafy_device_close(device_); });
    EXPECT_EQ(closing.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    EXPECT_EQ(release(), "The device was disposed.");
    closing.wait();
    EXPECT_EQ(mock::state().live_objects, 0);
}

TEST_F(HeldCompile, SeesThatItsArrayWasFreedMeanwhile) {
    hold();
    ok(cudafy_array_free(device_, in_));
    EXPECT_TRUE(contains(release(), "was freed"));
}

} // namespace
} // namespace cudafy::test_support
