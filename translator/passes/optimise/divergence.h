// Which values differ among the lanes of a merged thread, and what becomes of a branch on one.
#pragma once

#include "ir/program.h"

#include <map>

namespace cudafy::passes {

// The axes along which something differs, a bit for each.
using Axes = unsigned;

// The lanes part at a branch, and run its blocks one after another.
struct Parting {
    std::vector<ir::Block*> blocks;
    // Where they go on together; null if they never do.
    ir::Block* meeting = nullptr;
    // The blocks lead only to the end, and the lanes that stay go straight to `meeting`.
    bool is_exit = false;
    bool ends_lanes = false;
};

class Divergence {
public:
    Divergence(const ir::Function& function, Axes merged);

    // False if the lanes would reach a barrier apart.
    bool is_possible() const { return is_possible_; }
    Axes axes_of(const ir::Variable* variable) const { return variables_[variable->id]; }
    Axes axes_of(const ir::Expr& expr) const;
    // It runs once for each set of lanes that agree along these.
    Axes axes_of(const ir::Statement& statement) const;

    bool is_run_together(const ir::Block* block) const { return together_[block->id]; }
    // Null if the lanes agree on its exit.
    const Parting* parting_at(const ir::Block* block) const;
    bool may_have_lost_lanes(const ir::Block* block) const { return thinned_[block->id]; }

private:
    void visit(const ir::Block* block);
    void widen(const ir::Variable* variable, Axes axes);
    Parting plan_parting(const ir::Block* block) const;

    const ir::Function& function_;
    Axes merged_;
    std::vector<Axes> variables_;
    std::vector<bool> together_;
    std::vector<bool> thinned_;
    std::map<const ir::Block*, Parting> partings_;
    bool changed_ = true;
    bool is_possible_ = true;
};

} // namespace cudafy::passes
