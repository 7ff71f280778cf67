// Where variables are assigned, and where their values are still needed.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// Which variables hold a value that may yet be used. Taking a variable's address counts as a use.
class Liveness {
public:
    explicit Liveness(const Function& function);
    // Any of a block's statements may lead to its handler.
    bool is_live_in_handler(const Block* block, const Variable* variable) const;
    bool is_live_after(const Block* block, const Variable* variable) const;
    bool is_live_before(const Block* block, std::size_t statement, const Variable* variable) const;

private:
    // Only variables that some block reads before it assigns them have a bit.
    std::vector<std::int32_t> bits_;
    std::size_t words_ = 0;
    std::vector<std::uint64_t> live_after_;
    std::vector<std::uint64_t> live_before_;
};

// How many times each variable is assigned, by id. Being a parameter counts once.
std::vector<std::uint32_t> count_assignments(const Function& function);

// Those that a round of a loop assigns for the next. Its header is the first block.
std::vector<Variable*> carried_variables(std::span<Block* const> loop, const Liveness& liveness);

// The variables that one run through these blocks assigns and that mean nothing outside it, so that a copy of the
// blocks may have its own. A run starts at the first block, and ends at any edge to that one or out of them.
std::vector<const Variable*> private_variables(const Function& function, std::span<Block* const> blocks);

} // namespace cudafy::ir
