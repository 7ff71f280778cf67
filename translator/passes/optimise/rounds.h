// What the passes that deal out the rounds of an any-order loop share.
#pragma once

#include "analysis/any_order_loop.h"
#include "ir/builder.h"

namespace cudafy::passes {

// Takes the test out of the loop's header, and writes the code that goes in its place.
class RoundWriter {
public:
    RoundWriter(ir::Program& program, ir::Function& function, const ir::AnyOrderLoop& loop);

    ir::Builder build;
    // The first index, an int, and the number of rounds, an unsigned.
    ir::Variable* from = nullptr;
    ir::Variable* count = nullptr;

    ir::Block* new_block();
    ir::Variable* assign(ir::Block* block, const char* name, ir::Expr* value);
    void branch(ir::Block* block, ir::Expr* condition, ir::Block* then, ir::Block* otherwise) const;
    // Such as threadIdx.x, as a number of that type.
    ir::Expr* thread(ir::Intrinsic which, const ir::Type* type);
    // Makes the loop's body, or a copy of it, run the round of this index and then go on to `next`.
    void run_round(std::span<ir::Block* const> body, ir::Expr* index, ir::Block* next);

private:
    ir::Function& function_;
    ir::Block* header_;
    ir::Location location_;
};

} // namespace cudafy::passes
