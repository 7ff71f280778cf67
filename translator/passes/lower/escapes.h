// Which of a function's objects and arrays cannot be on its stack, and when those in the arena are done with.
#pragma once

#include "analysis/liveness.h"
#include "analysis/points_to.h"

namespace cudafy::passes {

class Escapes {
public:
    explicit Escapes(const ir::Function& function);

    // They have no constant size, outlive the call, or are still in use when a loop makes the next.
    const std::vector<const ir::Variable*>& homeless() const { return homeless_; }
    // An object that is still in use when a loop makes the next, but by one reference alone, and so can make way.
    struct Move {
        ir::Variable* storage;
        ir::Variable* holder;
    };
    const std::vector<Move>& moves() const { return moves_; }
    // Whether the caller can get at one of them.
    bool any_outlives_call() const;
    // Whether none that a round of the loop makes is in use when the next starts. The header is the first block.
    bool all_end_with_round(std::span<ir::Block* const> loop) const;

private:
    bool escapes(const ir::Block* block, std::size_t index) const;
    std::vector<ir::Variable*> holders(const ir::Variable* storage, const ir::Block* block, std::size_t index) const;
    ir::Variable* only_holder(const ir::Variable* storage) const;
    bool was_just_cleared(const ir::Variable* variable, std::span<const ir::Statement> before,
                          const ir::Variable* storage) const;
    bool mentions_holder(const ir::Expr& expr, const ir::Variable* storage) const;

    const ir::Function& function_;
    ir::PointsTo points_to_;
    ir::Liveness liveness_;
    std::vector<const ir::Variable*> homeless_;
    std::vector<Move> moves_;
};

// Whether the statement makes an object or an array that has an address.
bool makes_storage(const ir::Statement& statement);

} // namespace cudafy::passes
