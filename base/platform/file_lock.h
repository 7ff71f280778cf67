// A lock between processes and between threads, which the system releases if its holder dies.
#pragma once

#include <chrono>
#include <string>

namespace cudafy::platform {

class FileLock {
public:
    // Gives up if the file cannot be made or the time passes. The file is removed on release.
    FileLock(std::string path, std::chrono::milliseconds patience);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    bool held() const { return descriptor_ >= 0; }

private:
    std::string path_;
    int descriptor_ = -1;
};

} // namespace cudafy::platform
