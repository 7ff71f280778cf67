// What must be known of a method's IL before it is imported: blocks, stack depths and the extent of throws.
#pragma once

#include "clr/assemblies.h"
#include "metadata/method_body.h"

namespace cudafy::import {

using namespace clr;

struct InstructionShape {
    // The depth of the stack before it.
    std::uint32_t depth = 0;
    std::uint32_t pops = 0;
    std::uint32_t pushes = 0;
    bool starts_block = false;
    // Not 0 at the start of `throw new X(...)`: the index of the `throw`, which follows the making of X.
    // The operand is evaluated only if the program could tell, so it may mostly use anything.
    std::uint32_t thrown_by = 0;
};

struct MethodShape {
    std::vector<InstructionShape> instructions;
    // Some backward branch is taken with values on the stack.
    bool loops_carry_values = false;
};

// Where each argument of the call at that index starts, and then that index.
std::vector<std::size_t> argument_starts(const MethodShape& shape, std::size_t call);

// Refuses IL whose stack underflows or differs between paths.
MethodShape find_shape(const Definition& method, const metadata::MethodBody& body);

} // namespace cudafy::import
