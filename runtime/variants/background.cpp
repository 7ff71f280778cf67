#include "variants/background.h"

#include "platform/cores.h"
#include "platform/lifetime.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace cudafy::variants {
namespace {

// Not an atomic to wait on, since MinGW's can miss a notification.
struct Running {
    std::mutex mutex;
    std::condition_variable changed;
    unsigned count = 0;
};

// Never destroyed, since it is waited for at exit.
Running& running() {
    static auto* const all = new Running;
    return *all;
}

} // namespace

std::shared_ptr<void> take_background_place() {
    static const unsigned places = std::clamp(platform::core_count() / 2, 1U, 8U);
    platform::wait_before_exit(wait_for_background);
    std::shared_ptr<void> place(&running(), [](void*) {
        const std::scoped_lock lock(running().mutex);
        --running().count;
        running().changed.notify_all();
    });
    // Declared last, so it is released before a refused place gives itself back.
    const std::scoped_lock lock(running().mutex);
    return ++running().count <= places ? place : nullptr;
}

void wait_for_background() {
    std::unique_lock lock(running().mutex);
    running().changed.wait(lock, [] { return running().count == 0; });
}

} // namespace cudafy::variants
