// The host's view of `cudafy_fault`, the module global in which the first failing thread leaves its fault.
// The device's view is in emit/prelude/faults.cuh.
#pragma once

#include <cstdint>

namespace cudafy {

inline constexpr const char* fault_record_symbol = "cudafy_fault";

// A merged thread's lane has no loop's round, but a negative rank: minus the launch's block's width and this many times
// its height. Its two indices are then its place in the whole grid.
inline constexpr std::int32_t block_rank_unit = 2048;

struct FaultRecord {
    // One more than the index of the FaultSite; 0 while no thread has failed.
    std::int32_t site;
    std::int32_t block[3];
    std::int32_t thread[3];
    std::int32_t dimension;
    std::int64_t index;
    std::int64_t length;
    // The indices of the loop's round, if it is in one. Format 1's record ends before them.
    std::int32_t round_rank;
    std::int32_t round[2];
};

} // namespace cudafy
