// The compiles of one device. They run without its lock, and the device must outlive them.
#pragma once

#include "device/device.h"

#include <condition_variable>
#include <mutex>

namespace cudafy::variants {

// Each member takes the device's lock, held, and lets go of it for a time: what it guards may then have changed.
class Compiles {
public:
    using Lock = std::unique_lock<std::mutex>;

    void run(Lock& lock, const Wait& compile);
    void wait_for_all(Lock& lock);

private:
    int running_ = 0;
    std::condition_variable ended_;
};

} // namespace cudafy::variants
