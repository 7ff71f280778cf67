#include "analysis/frames.h"
#include "analysis/independence.h"
#include "ir/copier.h"
#include "ir/flow.h"
#include "lower/inliner.h"
#include "lower/passes.h"
#include "optimise/interior.h"
#include "optimise/jam.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::size_t most_merged_statements = 6000;
constexpr std::uint64_t most_merged_frame_bytes = 2048;
// Few threads are at an edge, so their code is kept short.
constexpr std::uint32_t most_unrolling_at_edges = 4;
// Compilers take seconds over 2,000 branches, and minutes over 10,000. They may unroll a loop unasked.
constexpr std::uint64_t most_branches = 1000;
constexpr std::uint64_t branches_of_a_loop = 12;

bool is_small_enough(const Function& function, std::uint32_t lanes) {
    return lanes == 1 || (size_of(function) * lanes <= most_merged_statements &&
                          frame_bytes(function) * lanes <= most_merged_frame_bytes);
}

// Lanes that part have a copy each of what follows, and unrolling multiplies it again.
std::uint64_t unrolled_branches(const Function& function) {
    const Dominators dominators(function);
    const Loops loops(function, dominators);
    std::uint64_t branches = 0;
    for (const Block* block : function.blocks) {
        std::uint64_t copies = block->exit.targets.size() > 1 && !loops.is_header(block) ? 1 : 0;
        for (const Block* loop = loops.innermost(block); loop && copies <= most_branches; loop = loops.outer(loop)) {
            copies *= std::max(loop->unrolling, 1U);
        }
        branches += loops.is_header(block) ? branches_of_a_loop : copies;
    }
    return branches;
}

class Merger {
public:
    Merger(Program& program, Function& function)
        : program_(program), function_(function), plan_(*function.plan), maths_(plan_.maths),
          editor_(program, function), stays_in_blocks_(has_barriers(function)) {}

    bool run() {
        if (!is_small_enough(function_, plan_.recipe.lane_count()) || !plan_.assume(independence())) {
            return false;
        }
        const Function& whole = *clone_function(program_, function_);
        Function& inner = *clone_function(program_, function_);
        Block* entry = editor_.new_entry();
        Lanes lanes{{place_lanes(entry, 0), place_lanes(entry, 1)}};
        // With barriers, all of a block's threads must run the same code.
        Expr* is_inside = stays_in_blocks_ ? editor_.boolean(true) : contains(keep_to_interior(program_, inner), lanes);
        Block* in_interior = jam(editor_, inner, lanes);
        lanes.most_unrolling = most_unrolling_at_edges;
        Block* at_edge = is_inside->is_constant(1) ? in_interior : jam(editor_, whole, lanes);
        if (!in_interior || !at_edge) {
            return false;
        }
        editor_.branch(entry, is_inside, in_interior, at_edge);
        set_shape();
        return true;
    }

private:
    Formula independence() {
        const std::unique_ptr<Ranges> ranges = Ranges::of(function_, plan_);
        constexpr std::array indices{Intrinsic::WorkX, Intrinsic::WorkY, Intrinsic::ThreadIdxZ, Intrinsic::BlockIdxZ};
        return ranges ? are_independent(function_, *ranges, std::span(indices).first(stays_in_blocks_ ? 3 : 4)) : never;
    }

    std::vector<Variable*> place_lanes(Block* entry, std::uint32_t axis) {
        const std::uint32_t count = plan_.recipe.lanes[axis];
        const std::uint32_t width = plan_.recipe.block[axis];
        const bool is_strided = axis == 0 && plan_.recipe.is_strided;
        const auto times = [&](Expr* value, std::uint32_t factor) {
            return editor_.exact(Op::Multiply, value, editor_.integer(factor));
        };
        const bool is_one_tile = stays_in_blocks_ || maths_.constant_of(plan_.work[axis]) == count * width;
        Expr* tile = is_one_tile ? editor_.integer(0) : editor_.index(Intrinsic::BlockIdxX, axis);
        Expr* thread = width == 1 ? editor_.integer(0) : editor_.index(Intrinsic::ThreadIdxX, axis);
        Expr* first = is_strided ? editor_.exact(Op::Add, times(tile, width * count), thread)
                                 : times(editor_.exact(Op::Add, times(tile, width), thread), count);
        const char* name = axis == 0 ? "across" : "down";
        std::vector<Variable*> work{editor_.assign(entry, name, first)};
        for (std::uint32_t lane = 1; lane < count; ++lane) {
            work.push_back(editor_.assign(
                entry, name,
                editor_.exact(Op::Add, editor_.get(work[0]), editor_.integer(is_strided ? lane * width : lane))));
        }
        return work;
    }

    Expr* contains(const Interior& interior, const Lanes& lanes) {
        Expr* condition = editor_.boolean(true);
        for (std::uint32_t axis = 0; axis < 2; ++axis) {
            const auto [first, last] = interior[axis];
            if (first != Formula::Zero) {
                condition = editor_.binary(Op::AndAlso, condition,
                                           editor_.binary(Op::GreaterOrEqual, editor_.get(lanes.work[axis].front()),
                                                          editor_.launch_value(first)));
            }
            if (last != maths_.add(plan_.work[axis], -1)) {
                condition = editor_.binary(
                    Op::AndAlso, condition,
                    editor_.binary(Op::LessOrEqual, editor_.get(lanes.work[axis].back()), editor_.launch_value(last)));
            }
        }
        return condition;
    }

    void set_shape() {
        const Recipe& recipe = plan_.recipe;
        for (std::uint32_t axis = 0; axis < 2; ++axis) {
            plan_.shape.push_back(
                stays_in_blocks_
                    ? maths_.grid(axis)
                    : maths_.divide_up(plan_.extent[axis], std::int64_t{recipe.lanes[axis]} * recipe.block[axis]));
        }
        const std::int64_t depth = maths_.constant_of(maths_.block(2)).value_or(1);
        plan_.shape.insert(plan_.shape.end(), {maths_.grid(2), maths_.constant(recipe.block[0]),
                                               maths_.constant(recipe.block[1]), maths_.block(2)});
        function_.max_threads = static_cast<std::uint32_t>(depth * recipe.block[0] * recipe.block[1]);
        function_.min_blocks = 0;
        plan_.require(maths_.both(maths_.at_most(plan_.shape[1], UINT16_MAX), maths_.at_most(maths_.block(2), depth)));
        plan_.require(function_.max_threads <= 1024 ? always : never);
    }

    Program& program_;
    Function& function_;
    Plan& plan_;
    LaunchMaths& maths_;
    Editor editor_;
    const bool stays_in_blocks_;
};

} // namespace

void merge_threads(Program& program, Function& function) {
    if (!is_reshaped(function)) {
        return;
    }
    if (!Merger(program, function).run()) {
        function.plan->give_up();
    }
    order_blocks(function);
    simplify(program, function);
    if (function.plan->recipe.lane_count() > 1 && unrolled_branches(function) > most_branches) {
        function.plan->give_up();
    }
}

} // namespace cudafy::passes
