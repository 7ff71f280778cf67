// Small copies of ordinary host memory, through a pinned buffer on the calling thread. The driver does the same,
// but takes longer over it.
#pragma once

#include "cuda/context.h"

namespace cudafy::cuda {

class SmallCopier {
public:
    static constexpr std::size_t capacity = std::size_t{1} << 20;

    explicit SmallCopier(const PrimaryContext& context) : context_(context) {}
    // Uploads may still be reading the buffer.
    ~SmallCopier() { context_.bind().synchronize_context(); }
    SmallCopier(const SmallCopier&) = delete;
    SmallCopier& operator=(const SmallCopier&) = delete;

    // These are ordered on the default stream, and the host memory is the caller's again on return.
    // They return false, having done nothing, where the driver's own copy is the better one.
    bool upload(Address to, const void* from, std::size_t bytes);
    bool download(void* to, Address from, std::size_t bytes);

private:
    // Counts a copy, and tells whether there is a buffer for it.
    bool start(const Driver& api);
    std::byte* reserve(const Driver& api, std::size_t bytes);

    const PrimaryContext& context_;
    std::uint64_t copies_ = 0;
    // Uploads fill one half while the GPU may still be reading the other.
    OwnedPinned buffer_;
    std::array<OwnedEvent, 2> half_sent_;
    std::size_t half_ = 0;
    std::size_t used_ = 0;
};

} // namespace cudafy::cuda
