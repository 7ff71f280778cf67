#include "../testing/sandbox.h"
#include "module/cache.h"
#include "module/hash.h"

#include <fstream>
#include <thread>

namespace cudafy {
namespace {

using namespace cudafy::test_support;

class Caches : public Sandbox {
protected:
    static std::string key(const char* name) { return content_hash({name}) + ".ptx"; }
    static std::string file(const char* name) { return "cudafy-" + key(name) + ".entry"; }

    void make_older(const std::string& name, int hours) {
        std::filesystem::last_write_time(path("cache/" + name),
                                         std::chrono::file_clock::now() - std::chrono::hours(hours));
    }
};

TEST_F(Caches, CutAlteredOrMisplacedEntryIsMadeAgain) {
    const Cache cache;
    cache.store(key("a"), "value");
    cache.store(key("b"), "other");
    ASSERT_EQ(cache.find(key("a")), "value");
    const std::string entry = platform::read_file(path("cache/" + file("a")));
    for (const std::string& damaged : {entry.substr(0, 20), entry.substr(1), "V" + entry.substr(1), std::string(),
                                       platform::read_file(path("cache/" + file("b")))}) {
        write("cache/" + file("a"), damaged);
        EXPECT_EQ(cache.find_or_make(key("a"), [] { return "fresh"; }), "fresh");
        EXPECT_EQ(cache.find(key("a")), "fresh");
    }
}

TEST_F(Caches, OfEightProcessesOneMakesTheValue) {
    std::vector<Child> children(8);
    for (Child& child : children)
        child = start_child([&] {
            return Cache().find_or_make(key("a"), [&] {
                std::ofstream(path("makers"), std::ios::app) << 'x';
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
                return "value";
            }) == "value";
        });
    for (const Child& child : children)
        EXPECT_EQ(wait_status(child), 0);
    EXPECT_EQ(platform::read_file(path("makers")), "x");
    EXPECT_EQ(platform::list_files(path("cache")).size(), 1U);
}

TEST_F(Caches, FailureIsNotCached) {
    EXPECT_THROW(Cache().find_or_make(key("a"), []() -> std::string { fail(ErrorKind::Compile, "no"); }), Error);
    EXPECT_EQ(Cache().find_or_make(key("a"), [] { return "yes"; }), "yes");
}

TEST_F(Caches, UnwritableOrUnnamedFolderStillGivesTheValue) {
    for (const std::string& folder : {unwritable("cache"), std::string()})
        EXPECT_EQ(Cache(folder, 1000).find_or_make(key("a"), [] { return "value"; }), "value");
}

TEST_F(Caches, LimitDropsWhatWasUsedLongestAgo) {
    const Cache cache(path("cache"), 2500);
    cache.store(key("a"), std::string(1000, 'a'));
    cache.store(key("b"), std::string(1000, 'b'));
    write("cache/" + file("x") + ".1.tmp", "left by a killed process");
    make_older(file("x") + ".1.tmp", 2);
    make_older(file("a"), 2);
    make_older(file("b"), 1);
    ASSERT_TRUE(cache.find(key("a")));
    cache.store(key("c"), std::string(1000, 'c'));
    EXPECT_TRUE(cache.find(key("a")) && cache.find(key("c")));
    EXPECT_EQ(platform::list_files(path("cache")).size(), 2U);
}

TEST_F(Caches, NeitherTrimmingNorClearingTouchesOtherFiles) {
    const Cache cache(path("cache"), 100);
    cache.store(key("a"), "value");
    const std::string hash = content_hash({"film"});
    const std::string others[] = {"notes.txt", hash + ".mp4", hash + ".o", hash + ".tmp", "cudafy-" + hash + ".mp4"};
    for (const std::string& name : others) {
        write("cache/" + name, std::string(200, 'x'));
        make_older(name, 5);
    }
    cache.store(key("b"), "value");
    EXPECT_EQ(cache.clear().entries, 2U);
    EXPECT_EQ(cache.usage().bytes, 0U);
    EXPECT_EQ(platform::list_files(path("cache")).size(), std::size(others));
}

TEST_F(Caches, SmallEntriesSeldomTrimYetKeepNearTheLimit) {
    constexpr std::uint64_t limit = 64'000;
    const Cache cache(path("cache"), limit);
    int stores_over_the_limit = 0;
    for (int i = 0; i < 1000; ++i) {
        cache.store(key(std::to_string(i).c_str()), std::string(100, 'x'));
        const std::uint64_t bytes = i < 900 ? 0 : cache.usage().bytes;
        ASSERT_LT(bytes, limit * 9 / 8);
        stores_over_the_limit += bytes > limit ? 1 : 0;
    }
    EXPECT_GT(stores_over_the_limit, 50);
}

TEST_F(Caches, LimitComesFromTheEnvironment) {
    set("CUDAFY_CACHE_LIMIT", "3");
    EXPECT_EQ(Cache().size_limit(), 3U << 20);
    set("CUDAFY_CACHE_LIMIT", "3G");
    EXPECT_TRUE(contains(error_of([] { Cache(); }), "whole number of megabytes"));
}

TEST(Hash, PartsAreKeptApartAndTheCrcIsZlibs) {
    EXPECT_NE(content_hash({"ab", "c"}), content_hash({"a", "bc"}));
    EXPECT_EQ(crc32_of("123456789"), 0xCBF43926U);
}

} // namespace
} // namespace cudafy
