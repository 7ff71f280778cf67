#include "clang/unrolling.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cudafy {
namespace {

constexpr std::uint64_t most_instructions = 3000;

// Gives the loop's size afterwards.
std::uint64_t unroll_if_short(Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
    std::uint64_t size = 0;
    for (const BasicBlock* block : loop.blocks())
        size += loops.getLoopFor(block) == &loop ? block->size() : 0;
    for (Loop* inner : loop)
        size += unroll_if_short(*inner, loops, evolution);
    const std::uint64_t rounds =
        loop.isLoopExiting(loop.getHeader()) ? evolution.getSmallConstantTripCount(&loop, loop.getHeader()) : 0;
    if (rounds == 0 || rounds * size > most_instructions || hasUnrollTransformation(&loop) != TM_Unspecified)
        return size;
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", rounds);
    return rounds * size;
}

} // namespace

void ask_for_unrolling(Function& function) {
    const TargetLibraryInfoImpl no_library;
    TargetLibraryInfo library(no_library);
    AssumptionCache assumptions(function);
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    for (Loop* loop : loops)
        unroll_if_short(*loop, loops, evolution);
}

} // namespace cudafy
