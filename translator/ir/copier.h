// Copies code into a function, from itself or from another.
#pragma once

#include "ir/builder.h"

namespace cudafy::ir {

class Copier {
public:
    Copier(Program& program, const Function& source, Function& target)
        : build_(program), target_(target), variables_(source.variables) {}

    // From now on, copies use a new variable of the target in its place. That one is no parameter.
    Variable* duplicate(const Variable* variable);
    Variable* copy(const Variable* variable) const { return variables_[variable->id]; }
    // Edges among the blocks join the copies, and others lead where they did.
    std::vector<Block*> copy(std::span<Block* const> blocks);

private:
    Builder build_;
    Function& target_;
    std::vector<Variable*> variables_;
};

// A function with the same attributes, and variables and blocks of its own.
Function* clone_function(Program& program, const Function& function);

// Makes the edges from these blocks to `from` lead to `to`.
void redirect(std::span<Block* const> blocks, const Block* from, Block* to);

} // namespace cudafy::ir
