// Large copies of ordinary host memory. The driver moves those through its own pinned buffer on one thread, which
// is slower than the bus; here several threads each feed a pair of pinned chunks.
#pragma once

#include "cuda/context.h"
#include "device/device.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace cudafy::cuda {

class StagedCopier {
public:
    // Smaller copies are over before other threads wake.
    static constexpr std::size_t smallest_copy = std::size_t{1} << 20;

    explicit StagedCopier(const PrimaryContext& context) : context_(context) {}
    ~StagedCopier();
    StagedCopier(const StagedCopier&) = delete;
    StagedCopier& operator=(const StagedCopier&) = delete;

    // These wait for all earlier work and return when the copy is complete.
    // They return false, having done nothing, where the driver's own copy is the better one.
    bool upload(Address to, const void* from, std::size_t bytes);
    bool download(void* to, Address from, std::size_t bytes);
    // This one waits for nothing.
    bool exchange(std::span<const Transfer> transfers);

private:
    // What one thread copies through.
    struct Lane {
        OwnedStream stream;
        std::array<OwnedEvent, 2> chunk_moved;
        std::array<std::byte*, 2> chunks{};
    };

    bool pays(std::size_t bytes);
    bool copy_after_all_work(const Transfer& transfer);
    void run(std::span<const Transfer> transfers);
    bool start();
    void serve(Lane& lane);
    void work(Lane& lane);
    Result begin(Lane& lane, std::size_t slot, const Transfer& chunk) const;
    Result finish(Lane& lane, std::size_t slot, const Transfer* chunk) const;

    const PrimaryContext& context_;
    std::uint64_t bytes_seen_ = 0;
    bool start_failed_ = false;
    OwnedPinned pinned_;
    // The first lane is the caller's.
    std::vector<Lane> lanes_;
    std::vector<std::thread> helpers_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::condition_variable idle_;
    std::vector<Transfer> chunks_;
    bool exceeds_caches_ = false;
    std::size_t wanted_ = 0;
    std::size_t working_ = 0;
    bool stopping_ = false;
    std::atomic<std::size_t> next_chunk_ = 0;
    std::atomic<Result> result_ = success;
};

} // namespace cudafy::cuda
