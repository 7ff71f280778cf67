// What a variant that is made while a program runs may assume, and how it is to be made.
#pragma once

#include "manifest/manifest.h"

#include <array>

namespace cudafy {

// Launches that have something in common.
struct LaunchKind {
    LaunchFacts facts;
    // Those of one such launch. A variant is sure to be right for that, and its guard says for which others.
    std::vector<std::int64_t> inputs;
    // Those that are the same for all, among them the block's sizes.
    InputSet known = 0;
    bool has_checks = true;
    std::uint32_t multiprocessors = 1;
};

struct Recipe {
    // How many of the launch's threads, across and down, become the lanes of one.
    std::array<std::uint32_t, 2> lanes{1, 1};
    // Those across are a block's width apart, and not neighbours.
    bool is_strided = false;
    // The variant's own, or zeros if the launch's threads stay as they are. With barriers it follows from the lanes.
    std::array<std::uint32_t, 2> block{0, 0};
    // The rounds of its outermost loop become threads.
    bool spreads = false;
    // Each block counts in shared memory.
    bool privatises = false;
    // How much code unrolling may make. With 0 the compiler chooses.
    std::uint32_t unrolling = 0;

    bool reshapes() const { return block[0] != 0; }
    std::uint32_t lane_count() const { return lanes[0] * lanes[1]; }
    bool operator==(const Recipe&) const = default;
};

} // namespace cudafy
