#include "device/device.h"

#include "support/error.h"

#include <chrono>
#include <new>

namespace cudafy {
namespace {

constexpr std::align_val_t page_alignment{4096};

std::int64_t now_ns() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::nanoseconds>(now).count();
}

} // namespace

std::size_t declared_size(const VariableInfo& variable) {
    std::size_t size = variable.type.size;
    for (const std::int32_t length : variable.lengths)
        size *= static_cast<std::size_t>(length);
    return size;
}

void* Device::allocate_pinned(std::size_t bytes) {
    void* pointer = ::operator new(bytes, page_alignment, std::nothrow);
    if (pointer == nullptr)
        fail(ErrorKind::Host, "Out of host memory: {} bytes were asked for.", bytes);
    return pointer;
}

void Device::free_pinned(void* pointer) {
    ::operator delete(pointer, page_alignment);
}

void Device::exchange(std::span<const Transfer> transfers) {
    constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
    for (const auto& [host, device, bytes, is_upload, handler, start] : transfers) {
        if (handler == nullptr) {
            is_upload ? copy_to_device(device, host, bytes, {}) : copy_from_device(host, device, bytes, {});
            continue;
        }
        std::vector<std::byte> chunk(std::min(bytes, chunk_bytes));
        for (std::size_t offset = 0; offset < bytes; offset += chunk.size()) {
            chunk.resize(std::min(bytes - offset, chunk_bytes));
            if (!is_upload)
                copy_from_device(chunk.data(), device + offset, chunk.size(), {});
            handler(host, offset, chunk.data(), chunk.size());
            if (is_upload)
                copy_to_device(device + offset, chunk.data(), chunk.size(), {});
        }
    }
}

void Device::start_timer() {
    timer_start_ns_ = now_ns();
}

float Device::stop_timer() {
    return static_cast<float>(static_cast<double>(now_ns() - timer_start_ns_) / 1e6);
}

void Device::copy_to_peer(Device& peer, Address to, Address from, std::size_t bytes, Stream /*stream*/) {
    peer.copy_to_device(to, host_pointer(from), bytes, {});
}

} // namespace cudafy
