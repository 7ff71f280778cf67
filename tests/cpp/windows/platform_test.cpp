#include "../testing/sandbox.h"
#include "platform/file_lock.h"
#include "platform/library.h"
#include "platform/process.h"

#include <thread>

namespace cudafy::platform {
namespace {

using namespace cudafy::test_support;
using namespace std::chrono_literals;
using Process = Sandbox;
using Files = Sandbox;

std::string program() {
    return join_path(own_folder(), "fake_program.exe");
}

TEST(Paths, DrivesSharesAndBothSlashes) {
    EXPECT_EQ(absolute_path(R"(C:/a\b/../c/)"), R"(C:\a\c)");
    EXPECT_EQ(absolute_path("//server/share/a/../b"), R"(\\server\share\b)");
    EXPECT_EQ(absolute_path(R"(\\?\C:\a)"), R"(C:\a)");
    EXPECT_EQ(join_path(R"(C:\a)", "D:/b"), "D:/b");
    EXPECT_EQ(join_path(R"(D:\a)", "/b"), "D:/b");
    EXPECT_EQ(join_path(R"(C:\a)", R"(\\server\b)"), R"(\\server\b)");
    EXPECT_EQ(parent_folder(R"(C:\a)"), R"(C:\)");
    EXPECT_EQ(parent_folder(R"(a\b/c)"), R"(a\b)");
    EXPECT_EQ(file_name("C:a.cu"), "a.cu");
    EXPECT_EQ(file_extension(R"(a.b\App.DLL)"), ".dll");
    EXPECT_EQ(replace_extension(R"(a.b\App)", "cdfy"), R"(a.b\App.cdfy)");
    EXPECT_TRUE(is_same_name("c:/ZOË", R"(C:\zoë)"));
    EXPECT_FALSE(is_same_name("zoe", "zoë"));
}

TEST_F(Files, AnotherCaseIsTheSameFile) {
    write("Folder/File.txt", "old");
    write_file_atomically(path("FOLDER\\file.TXT"), "new");
    EXPECT_EQ(read_file(path("folder/FILE.txt")), "new");
    EXPECT_EQ(list_files(path("Folder")).size(), 1U);
}

TEST_F(Files, ReadersAndWritersDoNotGetInEachOthersWay) {
    const std::string file = write("f", std::string(5000, 'a'));
    const Child reader = start_child([&] {
        bool is_whole = true;
        for (int i = 0; i < 100; ++i, std::this_thread::sleep_for(1ms))
            is_whole &= read_file(file).size() == 5000;
        return is_whole;
    });
    for (int i = 0; i < 100; ++i)
        write_file_atomically(file, std::string(5000, 'b'));
    EXPECT_EQ(wait_status(reader), 0);
}

TEST_F(Files, TheCacheIsAmongTheUsersLocalData) {
    set("CUDAFY_CACHE_DIR", "");
    set("LOCALAPPDATA", R"(D:\Zoë)");
    EXPECT_EQ(cache_folder(), R"(D:\Zoë\cudafy)");
}

TEST_F(Process, ArgumentsStayText) {
    create_folder(path("é f"));
    const ProcessResult result =
        run_process({{program(), "echo", "x y", R"(a\"b\\)", "", "%PATH% & ^ 北"}, path("é f"), {{"given", "1 ü"}}});
    EXPECT_EQ(result.output, R"([x y][a\"b\\][][%PATH% & ^ 北][1 ü][é f])");
    EXPECT_EQ(result.exit_status, 3);
}

TEST_F(Process, HugeOutputKeepsItsStartAndEnd) {
    const ProcessResult result = run_process({{program(), "loud"}});
    EXPECT_TRUE(result.succeeded());
    EXPECT_TRUE(result.output.starts_with("first") && result.output.ends_with("last"));
    EXPECT_LT(result.output.size(), 100'000U);
}

TEST_F(Process, KillingEndsTheProgramsChildrenAndFreesTheirLocks) {
    const Child child = start_child([&] { return !run_process({{program(), "delegate"}, path("")}).succeeded(); });
    for (int i = 0; i < 6000 && !is_file(path("held")); ++i)
        std::this_thread::sleep_for(10ms);
    EXPECT_EQ(read_file(path("held")), "yes");
    EXPECT_FALSE(FileLock(path("lock"), 0ms).held());
    EXPECT_TRUE(kill_running_processes());
    EXPECT_EQ(wait_status(child), 0);
    EXPECT_TRUE(FileLock(path("lock"), 30s).held());
}

TEST_F(Process, ATimeLimitAndAMissingProgramAreTold) {
    EXPECT_TRUE(run_process({{program(), "hold"}, path(""), {}, 100ms}).timed_out);
    EXPECT_TRUE(contains(error_of([&] { run_process({{path("absent.exe")}}); }), "absent.exe: "));
}

} // namespace
} // namespace cudafy::platform
