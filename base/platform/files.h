// Files and folders. Paths are UTF-8, and a failure is an Input error that names the path and the cause.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudafy::platform {

inline constexpr std::uint64_t max_file_size = std::uint64_t{1} << 30;

std::string read_file(const std::string& path, std::uint64_t size_limit = max_file_size);
// Nothing if it cannot be read, for whatever reason.
std::optional<std::string> try_read_file(const std::string& path, std::uint64_t size_limit = max_file_size);

// Readers see the old content or the new, never a part, even if this process is killed or the disk fills.
void write_file_atomically(const std::string& path, std::string_view content);

bool is_file(const std::string& path);
bool is_folder(const std::string& path);
// Changes when the file is replaced or edited; empty if there is no such file.
std::string file_stamp(const std::string& path);
// With its parents.
void create_folder(const std::string& path);
// False if it was not there or could not be removed.
bool remove_file(const std::string& path);
// Makes now its time of last change, if that is allowed.
void touch_file(const std::string& path);

struct FileEntry {
    std::string name;
    std::uint64_t size = 0;
    // Nanoseconds since its last change.
    std::int64_t age = 0;
};

// The plain files in a folder, by name; none if it cannot be read.
std::vector<FileEntry> list_files(const std::string& folder);
// The names of the folders in a folder, sorted.
std::vector<std::string> list_folders(const std::string& folder);

// A new folder that only this user can enter. It is removed, with its content, on destruction.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::string& path() const { return path_; }
    std::string file(std::string_view name) const;

private:
    std::string path_;
};

} // namespace cudafy::platform
