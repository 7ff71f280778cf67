#include "../testing/sandbox.h"
#include "platform/cores.h"
#include "platform/file_lock.h"
#include "platform/process.h"

#include <csignal>
#include <thread>

#include <sched.h>
#include <sys/resource.h>

namespace cudafy::platform {
namespace {

using namespace cudafy::test_support;
using namespace std::chrono_literals;
using Process = Sandbox;
using Files = Sandbox;

// A killed process may stay a zombie for a moment, or for good where nothing adopts orphans.
bool ends(const std::string& pid_file) {
    const std::string pid = replaced(read_file(pid_file), "\n", "");
    for (int attempt = 0; attempt < 3000; ++attempt) {
        const auto status = try_read_file("/proc/" + pid + "/stat");
        if (!status || status->find(") Z") != std::string::npos)
            return true;
        std::this_thread::sleep_for(10ms);
    }
    return false;
}

TEST_F(Process, ArgumentsStayText) {
    const std::string script = write_script("a b'c\"é/print", R"(printf '[%s]' "$@" "$GIVEN"; pwd >&2; exit 3)");
    const ProcessResult result = run_process({{script, "x y", "$(false); `z`", ""}, "/", {{"GIVEN", "1 2"}}});
    EXPECT_EQ(result.output, "[x y][$(false); `z`][][1 2]/\n");
    EXPECT_EQ(result.exit_status, 3);
}

TEST_F(Process, HugeOutputKeepsItsStartAndEnd) {
    const ProcessResult result =
        run_process({{write_script("loud", "echo first; head -c 20000000 /dev/zero >&2; echo last")}});
    EXPECT_TRUE(result.succeeded());
    EXPECT_TRUE(result.output.starts_with("first\n") && result.output.ends_with("last\n"));
    EXPECT_TRUE(contains(result.output, "bytes left out"));
    EXPECT_LT(result.output.size(), 100'000U);
}

TEST_F(Process, TimeLimitEndsTheProgramAndItsChildren) {
    const std::string script = write_script("hang", "sleep 600 & echo $! > child; exec >&- 2>&-; wait");
    EXPECT_TRUE(run_process({{script}, path(""), {}, 2s}).timed_out);
    EXPECT_TRUE(ends(path("child")));
}

TEST_F(Process, ChildThatHoldsThePipeDoesNotHoldUsUp) {
    EXPECT_TRUE(run_process({{write_script("leave", "sleep 600 & echo $! > child")}, path("")}).succeeded());
    EXPECT_TRUE(ends(path("child")));
}

TEST_F(Process, MissingProgramIsNamed) {
    EXPECT_TRUE(contains(error_of([&] { run_process({{path("absent")}}); }), "absent: No such file"));
}

TEST_F(Files, AnEndlessDeviceKeepsToTheLimit) {
    EXPECT_TRUE(contains(error_of([&] { read_file("/dev/zero", 1000); }), "larger than the limit"));
}

// A limit on file size stops a write half-way: by a signal, or, if that is ignored, as a full disk does.
void limit_file_size() {
    const rlimit no_core{0, 0};
    const rlimit limit{1000, 1000};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &limit);
}

TEST_F(Files, KillInMidWriteLeavesTheOldContent) {
    const std::string file = write("f", "old");
    const int status = wait_status(start_child([&] {
        limit_file_size();
        write_file_atomically(file, std::string(5000, 'n'));
        return true;
    }));
    EXPECT_TRUE(WIFSIGNALED(status));
    EXPECT_EQ(read_file(file), "old");
}

TEST_F(Files, FullDiskIsAnErrorAndLeavesNothingBehind) {
    const std::string file = write("out/f", "old");
    EXPECT_EQ(0, wait_status(start_child([&] {
                  std::signal(SIGXFSZ, SIG_IGN);
                  limit_file_size();
                  return error_of([&] { write_file_atomically(file, std::string(5000, 'n')); })
                      .starts_with("Cannot write " + file);
              })));
    EXPECT_EQ(read_file(file), "old");
    EXPECT_EQ(list_files(path("out")).size(), 1U);
}

TEST_F(Files, WritingGoesThroughALink) {
    ASSERT_EQ(symlink(write("target", "old").c_str(), path("link").c_str()), 0);
    write_file_atomically(path("link"), "new");
    EXPECT_EQ(read_file(path("target")), "new");
}

TEST_F(Files, TemporaryFolderIsPrivateAndGoesEvenIfTmpdirIsUnusable) {
    set("TMPDIR", unwritable("tmp"));
    std::string folder;
    {
        const TemporaryFolder temporary;
        folder = temporary.path();
        write_file_atomically(temporary.file("x"), "x");
        struct stat status{};
        ASSERT_EQ(stat(folder.c_str(), &status), 0);
        EXPECT_EQ(status.st_mode & 0777, 0700U);
    }
    EXPECT_FALSE(is_folder(folder));
}

TEST_F(Files, LockSurvivesItsHoldersDeath) {
    wait_status(start_child([&] {
        const FileLock lock(path("lock"), 0ms);
        return std::raise(SIGKILL) == 0;
    }));
    EXPECT_TRUE(is_file(path("lock")));
    EXPECT_TRUE(FileLock(path("lock"), 0ms).held());
}

TEST_F(Files, CacheFolderFollowsTheEnvironment) {
    EXPECT_EQ(cache_folder(), path("cache"));
    set("CUDAFY_CACHE_DIR", "");
    set("XDG_CACHE_HOME", "/x");
    EXPECT_EQ(cache_folder(), "/x/cudafy");
    set("XDG_CACHE_HOME", "");
    set("HOME", "/h");
    EXPECT_EQ(cache_folder(), "/h/.cache/cudafy");
}

TEST_F(Process, CountingCoresLeavesTheBindingAlone) {
    set("MPI_LOCALRANKID", "1");
    const pid_t child = start_child([] {
        cpu_set_t bound{};
        CPU_SET(sched_getcpu(), &bound);
        return sched_setaffinity(0, sizeof bound, &bound) == 0 && core_count() == 1 &&
               sched_getaffinity(0, sizeof bound, &bound) == 0 && CPU_COUNT(&bound) == 1;
    });
    EXPECT_EQ(wait_status(child), 0);
}

} // namespace
} // namespace cudafy::platform
