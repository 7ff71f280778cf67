#include "../testing/sandbox.h"
#include "platform/file_lock.h"
#include "platform/library.h"
#include "platform/process.h"

namespace cudafy::platform {
namespace {

using namespace cudafy::test_support;
using namespace std::chrono_literals;
using Files = Sandbox;

TEST_F(Files, ReadsBackAnyBytesAndKeepsToTheLimit) {
    const std::string content = std::string(200'000, '\0') + "end";
    EXPECT_EQ(read_file(write("f", content)), content);
    EXPECT_EQ(read_file(write("empty", "")), "");
    EXPECT_TRUE(contains(error_of([&] { read_file(path("f"), 1000); }), "larger than the limit"));
    EXPECT_TRUE(contains(error_of([&] { read_file(path("")); }), "Is a directory"));
}

TEST_F(Files, ALongPathWithSpacesAndAccentsServesEveryCall) {
    const std::string folder = "Zoë 北京/" + std::string(150, 'a') + "/" + std::string(150, 'b');
    const std::string file = write(folder + "/é ü.txt", "old");
    const std::string stamp = file_stamp(file);
    write_file_atomically(file, "newer");
    EXPECT_EQ(read_file(file), "newer");
    EXPECT_NE(file_stamp(file), stamp);
    EXPECT_EQ(list_files(path(folder)).at(0).name, "é ü.txt");
    EXPECT_EQ(list_folders(path("")), std::vector<std::string>{"Zoë 北京"});
    EXPECT_EQ(real_path(path(folder + "/../" + std::string(150, 'b'))), absolute_path(path(folder)));
    EXPECT_TRUE(FileLock(path(folder + "/lock"), 0ms).held());
    EXPECT_TRUE(remove_file(file));
    EXPECT_TRUE(list_files(path(folder)).empty());
}

TEST_F(Files, ATemporaryFolderGoesWithAllThatIsInIt) {
    std::optional<TemporaryFolder> temporary(std::in_place);
    const std::string folder = temporary->path();
    create_folder(temporary->file("a/b"));
    write_file_atomically(temporary->file("a/b/x"), "x");
    temporary.reset();
    EXPECT_FALSE(is_folder(folder));
}

TEST_F(Files, LockHasOneHolder) {
    {
        const FileLock first(path("lock"), 0ms);
        EXPECT_TRUE(first.held());
        EXPECT_FALSE(FileLock(path("lock"), 30ms).held());
    }
    EXPECT_TRUE(FileLock(path("lock"), 0ms).held());
}

TEST(Libraries, OwnFolderHoldsThisProgramAndAFailureHasAReason) {
    EXPECT_TRUE(is_file(join_path(own_folder(), program_file_name("platform_tests"))));
    std::string reason;
    EXPECT_FALSE(Library::open("libcudafy_absent.so", reason));
    EXPECT_TRUE(contains(reason, "libcudafy_absent.so"));
}

} // namespace
} // namespace cudafy::platform
