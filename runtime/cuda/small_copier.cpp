#include "cuda/small_copier.h"

#include "cuda/host_memory.h"

#include <cstring>

namespace cudafy::cuda {
namespace {

// Pinning the buffer takes a millisecond or two, which a program that seldom copies would not win back.
constexpr std::uint64_t copies_before_start = 64;
// Up to this size the driver's upload does not wait for earlier work either. Above it, the driver's is as quick.
constexpr std::size_t largest_upload = std::size_t{64} << 10;
// Up to this size, asking whether the destination is pinned costs more than a needless memcpy.
constexpr std::size_t tiny_download = std::size_t{16} << 10;
constexpr std::size_t half_size = SmallCopier::capacity / 2;
constexpr std::size_t alignment = 256;

} // namespace

bool SmallCopier::start(const Driver& api) {
    if (++copies_ == copies_before_start) {
        half_sent_ = {make_event(event_disable_timing), make_event(event_disable_timing)};
        // Without it, the driver's copy still works.
        if (void* pinned = nullptr; api.allocate_pinned(&pinned, capacity, 0) == success)
            buffer_.reset(pinned);
    }
    return buffer_ != nullptr;
}

std::byte* SmallCopier::reserve(const Driver& api, std::size_t bytes) {
    if (used_ + bytes > half_size) {
        check(api.record_event(half_sent_[half_].get(), nullptr), "copy to the GPU");
        half_ = 1 - half_;
        used_ = 0;
        check(api.synchronize_event(half_sent_[half_].get()), "copy to the GPU");
    }
    std::byte* place = static_cast<std::byte*>(buffer_.get()) + half_ * half_size + used_;
    used_ += (bytes + alignment - 1) / alignment * alignment;
    return place;
}

bool SmallCopier::upload(Address to, const void* from, std::size_t bytes) {
    const Driver& api = context_.bind();
    // Queued work may be about to write pinned memory.
    if (bytes > largest_upload || !start(api) || is_known_to_driver(from))
        return false;
    std::byte* place = reserve(api, bytes);
    std::memcpy(place, from, bytes);
    check(api.upload_async(to, place, bytes, nullptr), "copy to the GPU");
    return true;
}

bool SmallCopier::download(void* to, Address from, std::size_t bytes) {
    const Driver& api = context_.bind();
    if (bytes >= capacity || !start(api) || (bytes > tiny_download && is_known_to_driver(to)))
        return false;
    // The stream's order keeps this from overwriting what an upload has yet to read.
    check(api.download(buffer_.get(), from, bytes), "copy from the GPU");
    std::memcpy(to, buffer_.get(), bytes);
    used_ = 0;
    return true;
}

} // namespace cudafy::cuda
