// The code that uses a thread's arena: memory that is taken in order, and given back all at once.
#pragma once

#include "ir/builder.h"

namespace cudafy::passes {

class Arena {
public:
    explicit Arena(ir::Program& program);

    // Sets the pointer to new memory for so many of the variable's elements, or faults.
    std::vector<ir::Statement> allocate(ir::Variable* pointer, const ir::Variable& storage, ir::Expr* count,
                                        ir::Site where);
    // Gives back all that was taken since the function was entered, when it returns.
    void release_on_return(ir::Function& function);
    // Likewise at the start of each round of a loop, whose header is the first block.
    void release_each_round(ir::Function& function, std::span<ir::Block* const> loop);
    // Gives a kernel its arena.
    void open(ir::Function& kernel);

    // The threads of our reductions meet, and must not hold what another waits for. No object lasts until then.
    static bool ends_objects(const ir::Function& kernel, const ir::Statement& statement);

private:
    ir::Statement mark(ir::Variable* variable);
    ir::Statement release(ir::Variable* mark);

    ir::Builder build_;
    ir::Global* global_;
};

} // namespace cudafy::passes
