// The cache of compiled code, shared by all of a user's processes. It only ever saves time: a damaged entry
// is a miss, and a folder that cannot be written is no error.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cudafy {

struct CacheUsage {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
};

// A key is a content_hash of everything that decides the value, then a dot and the kind of value: "<hash>.ptx".
class Cache {
public:
    // In platform::cache_folder(), limited to CUDAFY_CACHE_LIMIT megabytes.
    Cache();
    Cache(std::string folder, std::uint64_t size_limit);

    std::optional<std::string> find(const std::string& key) const;
    // Past the size limit, the entries that were used longest ago go.
    void store(const std::string& key, std::string_view value) const;
    // Of several threads or processes that miss at once, one makes the value while the others wait.
    std::string find_or_make(const std::string& key, const std::function<std::string()>& make) const;

    CacheUsage usage() const;
    // Returns what was removed. Leaves alone any file that is not the cache's.
    CacheUsage clear() const;
    const std::string& folder() const { return folder_; }
    std::uint64_t size_limit() const { return size_limit_; }

private:
    std::string path_of(const std::string& key) const;
    void trim() const;

    std::string folder_;
    std::uint64_t size_limit_;
};

} // namespace cudafy
