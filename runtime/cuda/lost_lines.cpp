#include "cuda/lost_lines.h"

#include <fmt/core.h>

#include <cstdio>

namespace cudafy::cuda {

void tell_of_lost_lines(const Driver& api, const std::set<Address>& counters, Handle stream) {
    // The driver deals its buffer out in pieces of this size, one to a short line.
    constexpr std::size_t line_bytes = 256;
    std::uint64_t printed = 0;
    for (const Address counter : counters) {
        std::uint64_t count = 0;
        check(api.download_async(&count, counter, sizeof count, stream), "count the printed lines");
        check(api.fill_async(counter, 0, sizeof count, stream), "count the printed lines");
        check(api.synchronize_stream(stream), "count the printed lines");
        printed += count;
    }
    std::size_t buffer_bytes = 0;
    if (printed != 0)
        check(api.limit(&buffer_bytes, limit_print_buffer), "read the size of the GPU's buffer for printing");
    if (printed > buffer_bytes / line_bytes) {
        fmt::print(stderr,
                   "Cudafy: kernels printed {} lines between two waits, and the GPU keeps at most {}. Earlier ones "
                   "may be missing. Print less, or wait more often.\n",
                   printed, buffer_bytes / line_bytes);
    }
}

} // namespace cudafy::cuda
