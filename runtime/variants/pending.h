// Code that is asked for under the device's lock, and compiled without it: once, however many threads ask.
#pragma once

#include "device/device.h"

#include <future>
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

    // A deferred compile is run by the first thread that waits.
    template <typename Compile>
    Wait request(Compile compile, std::launch when = std::launch::deferred) {
        if (!is_requested())
            future_ = std::async(when, std::move(compile));
        return [future = future_] { future.wait(); };
    }

private:
    void collect() {
        if (is_requested() && future_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            code_ = std::exchange(future_, {}).get();
    }

    std::optional<Code> code_;
    std::shared_future<Code> future_;
};

} // namespace cudafy::variants
