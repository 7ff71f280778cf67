// An entry is one file: the value, and then a hash of the key and the value.
#include "module/cache.h"

#include "module/hash.h"
#include "platform/file_lock.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "support/error.h"

#include <algorithm>
#include <charconv>

namespace cudafy {
namespace {

constexpr size_t hash_length = 32;
constexpr std::uint32_t default_limit_megabytes = 512;
constexpr std::chrono::minutes longest_wait{2};

std::uint64_t configured_limit() {
    const std::string text = platform::environment_variable("CUDAFY_CACHE_LIMIT").value_or("");
    std::uint32_t megabytes = default_limit_megabytes;
    if (const char* end = text.data() + text.size(); std::from_chars(text.data(), end, megabytes).ptr != end)
        fail(ErrorKind::Input, "CUDAFY_CACHE_LIMIT is '{}', but must be a whole number of megabytes.", text);
    return std::uint64_t{megabytes} << 20;
}

// The folder may be one that holds other things too, which may well be named by a hash.
constexpr std::string_view name_prefix = "cudafy-";
constexpr std::string_view name_suffix = ".entry";

bool is_ours(const platform::FileEntry& file) {
    constexpr size_t hash_end = name_prefix.size() + hash_length;
    return file.name.starts_with(name_prefix) &&
           file.name.find_first_not_of("0123456789abcdef", name_prefix.size()) == hash_end &&
           file.name.find(name_suffix, hash_end) != std::string::npos;
}

bool is_work_file(const platform::FileEntry& file) {
    return file.name.ends_with(".tmp") || file.name.ends_with(".lock");
}

// Left by a process that was killed.
bool is_abandoned(const platform::FileEntry& file) {
    return is_work_file(file) && std::chrono::nanoseconds(file.age) > std::chrono::hours(1);
}

std::vector<platform::FileEntry> files_in(const std::string& folder) {
    std::vector<platform::FileEntry> files = platform::list_files(folder);
    std::erase_if(files, [](const platform::FileEntry& file) { return !is_ours(file); });
    return files;
}

bool try_create_folder(const std::string& folder) {
    try {
        platform::create_folder(folder);
        return true;
    } catch (const Error&) {
        return false;
    }
}

// Trimming reads the whole folder, so it comes about once for each 64th of the limit that is stored. The key's hash
// serves as the dice, so that processes need share no count.
bool is_due_for_trimming(const std::string& key, std::uint64_t stored, std::uint64_t size_limit) {
    std::uint64_t dice = 0;
    std::from_chars(key.data(), key.data() + 2 * sizeof dice, dice, 16);
    return dice % (size_limit / 64 + 1) < stored;
}

} // namespace

Cache::Cache() : Cache(platform::cache_folder(), configured_limit()) {}

Cache::Cache(std::string folder, std::uint64_t size_limit) : folder_(std::move(folder)), size_limit_(size_limit) {}

std::string Cache::path_of(const std::string& key) const {
    return platform::join_path(folder_, fmt::format("{}{}{}", name_prefix, key, name_suffix));
}

std::optional<std::string> Cache::find(const std::string& key) const {
    if (folder_.empty())
        return std::nullopt;
    const std::string path = path_of(key);
    std::optional<std::string> entry = platform::try_read_file(path);
    if (!entry || entry->size() < hash_length)
        return std::nullopt;
    const size_t size = entry->size() - hash_length;
    if (!entry->ends_with(content_hash({key, std::string_view(*entry).substr(0, size)})))
        return std::nullopt;
    platform::touch_file(path);
    entry->resize(size);
    return entry;
}

void Cache::store(const std::string& key, std::string_view value) const {
    if (value.size() + hash_length > size_limit_ || !try_create_folder(folder_))
        return;
    try {
        platform::write_file_atomically(path_of(key), std::string(value) + content_hash({key, value}));
    } catch (const Error&) {
        return;
    }
    if (is_due_for_trimming(key, value.size() + hash_length, size_limit_))
        trim();
}

std::string Cache::find_or_make(const std::string& key, const std::function<std::string()>& make) const {
    if (auto value = find(key))
        return std::move(*value);
    if (size_limit_ == 0 || !try_create_folder(folder_))
        return make();
    const platform::FileLock lock(path_of(key) + ".lock", longest_wait);
    if (auto value = find(key))
        return std::move(*value);
    std::string value = make();
    store(key, value);
    return value;
}

void Cache::trim() const {
    std::vector<platform::FileEntry> files = files_in(folder_);
    std::ranges::sort(files, {}, &platform::FileEntry::age);
    std::uint64_t total = 0;
    for (const platform::FileEntry& file : files)
        if (is_work_file(file) ? is_abandoned(file) : (total += file.size) > size_limit_)
            platform::remove_file(platform::join_path(folder_, file.name));
}

CacheUsage Cache::usage() const {
    CacheUsage usage;
    for (const platform::FileEntry& file : files_in(folder_)) {
        usage.entries += is_work_file(file) ? 0 : 1;
        usage.bytes += file.size;
    }
    return usage;
}

CacheUsage Cache::clear() const {
    CacheUsage removed;
    for (const platform::FileEntry& file : files_in(folder_)) {
        if (platform::remove_file(platform::join_path(folder_, file.name))) {
            removed.entries += is_work_file(file) ? 0 : 1;
            removed.bytes += file.size;
        }
    }
    return removed;
}

} // namespace cudafy
