// What the passes that reshape a variant share.
#pragma once

#include "ir/builder.h"

namespace cudafy::passes {

// Such as ThreadIdxY, given ThreadIdxX and 1.
inline ir::Intrinsic on_axis(ir::Intrinsic across, std::uint32_t axis) {
    return static_cast<ir::Intrinsic>(static_cast<std::uint32_t>(across) + axis);
}

// Whether the function is a variant that is still to be made.
inline bool is_planned(const ir::Function& function) {
    return function.plan && function.plan->is_alive();
}

inline bool is_reshaped(const ir::Function& function) {
    return is_planned(function) && function.plan->recipe.reshapes();
}

class Editor : public ir::Builder {
public:
    Editor(ir::Program& program, ir::Function& function) : Builder(program), function_(function) {}

    ir::Function& function() const { return function_; }

    // Each comes later in the source than those before it.
    ir::Block* new_block();
    // One that comes before the entry, and is the entry from now on.
    ir::Block* new_entry();
    ir::Variable* assign(ir::Block* block, const char* name, ir::Expr* value);
    void branch(ir::Block* block, ir::Expr* condition, ir::Block* then, ir::Block* otherwise) const;

    ir::Expr* index(ir::Intrinsic across, std::uint32_t axis) {
        return intrinsic(on_axis(across, axis), ir::int_type());
    }
    // An int that the host works out: a constant, or a new parameter.
    ir::Expr* launch_value(ir::Formula formula);

    // Says how much work there is on an axis, and ends the threads that a whole number of tiles has beyond that.
    void limit_work(std::uint32_t axis, ir::Formula extent);

private:
    ir::Function& function_;
    std::uint32_t order_ = 0;
};

} // namespace cudafy::passes
