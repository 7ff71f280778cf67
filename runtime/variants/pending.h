// Code that is asked for under the device's lock, and compiled without it: once, however many threads ask.
#pragma once

#include "device/device.h"

#include <future>
#include <memory>
#include <utility>

namespace cudafy::variants {

// Its members are called under the lock.
template <typename Code>
class Pending {
public:
    Pending() = default;
    explicit Pending(std::optional<Code> code) : code_(std::move(code)) {}

    // Null until it is compiled. Throws the error of a compile that failed, which can then be requested again.
    const Code* get() {
        if (!code_) [[unlikely]]
            collect();
        return code_ ? &*code_ : nullptr;
    }

    bool is_requested() const { return future_.valid(); }

    // A deferred compile is run by the first thread that waits. `place` is held until `get` would give the code.
    template <typename Compile>
    Wait request(Compile compile, std::launch when = std::launch::deferred, std::shared_ptr<void> place = nullptr) {
        if (!is_requested()) {
            std::packaged_task<Code()> task(std::move(compile));
            future_ = task.get_future();
            worker_ = std::async(when, [task = std::move(task), place = std::move(place)]() mutable {
                task();
                place.reset();
            });
        }
        return [worker = worker_] { worker.wait(); };
    }

private:
    void collect() {
        if (is_requested() && future_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            worker_ = {};
            code_ = future_.get();
        }
    }

    std::optional<Code> code_;
    std::future<Code> future_;
    // The last to let go of it joins its thread.
    std::shared_future<void> worker_;
};

} // namespace cudafy::variants
