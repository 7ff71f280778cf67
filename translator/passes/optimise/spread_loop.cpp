#include "analysis/liveness.h"
#include "analysis/points_to.h"
#include "analysis/ranges.h"
#include "ir/copier.h"
#include "ir/effects.h"
#include "lower/passes.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// Each round runs all that comes before the loop, and nothing that comes after it. Whether the rounds are independent
// is seen when they are merged, as for any threads.
class Spreader {
public:
    Spreader(Function& function, Ranges& ranges, Block* header)
        : function_(function), ranges_(ranges), maths_(ranges.maths), header_(header), liveness_(function) {}

    bool run(Program& program) {
        if (!has_plain_flow() ||
            !std::ranges::all_of(ranges_.accesses, [&](const Access& access) { return allows(access); })) {
            return false;
        }
        const Formula rounds = count_rounds();
        const std::vector<Variable*> carried = carried_variables(ranges_.loops.blocks(function_, header_), liveness_);
        if (!std::ranges::all_of(
                carried, [&](const Variable* variable) { return ranges_.step_of(header_, variable).has_value(); })) {
            return false;
        }
        if (std::ranges::any_of(function_.blocks,
                                [&](Block* block) { return is_of_round(block) && may_fail(block); })) {
            if (!can_be_probed()) {
                return false;
            }
            function_.plan->unspread = clone_function(program, function_);
        }
        Editor editor(program, function_);
        rewrite(function_,
                [&](Expr* node) { return node->is(Intrinsic::WorkX) ? editor.index(Intrinsic::WorkX, 1) : node; });
        for (Variable* variable : carried) {
            Expr* step = editor.convert(variable->type,
                                        editor.launch_value(ranges_.step_of(header_, variable)->formula(maths_)));
            Expr* skipped =
                editor.binary(Op::Multiply, editor.convert(variable->type, editor.index(Intrinsic::WorkX, 0)), step);
            header_->statements.insert(
                header_->statements.begin(),
                assignment(variable, editor.binary(Op::Add, editor.get(variable), skipped), header_->exit.location));
        }
        Block* latch = ranges_.loops.latch(header_);
        Block*& after = header_->exit.targets[is_inside(header_->exit.targets[0]) ? 1 : 0];
        after = editor.new_block();
        redirect({&latch, 1}, header_, after);
        editor.limit_work(1, function_.plan->extent[0]);
        editor.limit_work(0, rounds);
        return true;
    }

private:
    bool is_inside(const Block* block) const { return ranges_.loops.contains(header_, block); }

    static bool may_fail(Block* block) {
        Effects effects = block->exit.site ? effect::faults : effect::none;
        for_each_tree(*block, [&](const Expr* tree) { effects |= effects_of(*tree); });
        return (effects & (effect::faults | effect::bad_index)) != 0;
    }

    // With the throws that only it leads to.
    bool is_of_round(const Block* block) const {
        const auto is_in_body = [&](const Block* from) { return is_inside(from) && from != header_; };
        return is_in_body(block) ||
               (block->exit.kind == ExitKind::Fault && std::ranges::any_of(block->predecessors, is_in_body) &&
                std::ranges::none_of(block->predecessors,
                                     [&](const Block* from) { return from->id >= header_->id && !is_in_body(from); }));
    }

    // Only its test and faults leave it, and after it nothing can fail.
    bool has_plain_flow() const {
        std::vector<bool> from_loop(function_.blocks.size());
        for (const Block* block : function_.blocks) {
            from_loop[block->id] = is_inside(block) || std::ranges::any_of(block->predecessors, [&](const Block* from) {
                                       return from_loop[from->id];
                                   });
        }
        const auto is_plain = [&](Block* block) {
            const auto leaving = std::ranges::count_if(
                block->exit.targets, [&](const Block* target) { return !is_inside(target) && !is_of_round(target); });
            return !(may_fail(block) && from_loop[block->id] && !is_of_round(block)) &&
                   (is_inside(block) ? leaving == (block == header_ ? 1 : 0) : !ranges_.loops.innermost(block));
        };
        return header_->exit.kind == ExitKind::Branch && ranges_.loops.latch(header_) &&
               std::ranges::all_of(function_.blocks, is_plain);
    }

    // A round must come to the same checks with its stores left out.
    bool can_be_probed() const {
        PointsTo points_to(function_);
        const auto may_see = [&](const Access& read, const Access& write) {
            return read.reads && !read.atomic && read.pointer.has_same_root(write.pointer) &&
                   (std::pair(read.block->id, read.statement) > std::pair(write.block->id, write.statement) ||
                    ranges_.loops.innermost(write.block) != header_);
        };
        return !function_.plan->recipe.privatises && std::ranges::all_of(ranges_.accesses, [&](const Access& write) {
            if (!write.writes || !write.pointer.is_local()) {
                return !write.writes ||
                       (write.pointer.variable && std::ranges::none_of(ranges_.accesses, [&](const Access& read) {
                            return may_see(read, write);
                        }));
            }
            const Expr* address = write.statement < write.block->statements.size()
                                      ? write.block->statements[write.statement].address
                                      : nullptr;
            return !write.atomic && (!address || points_to.space_of(*address) == AddressSpace::Local);
        });
    }

    bool belongs_to_one_round(const Variable* local) const {
        return !liveness_.is_live_before(header_, 0, local) &&
               std::ranges::none_of(function_.blocks, [&](Block* block) {
                   bool names_it = false;
                   for_each_tree(*block, [&](const Expr* tree) { names_it |= mentions(*tree, local); });
                   return names_it && !is_inside(block);
               });
    }

    bool allows(const Access& access) const {
        const bool is_in_round = is_inside(access.block) && access.block != header_;
        if (!access.writes || access.pointer.is_local()) {
            return !access.writes || !(is_inside(access.block) || access.escapes) ||
                   belongs_to_one_round(access.pointer.variable);
        }
        // One thread's updates were in order, which only sums of integers cannot show.
        const Expr* update = access.atomic;
        return is_in_round &&
               (!update || (access.is_blind() && update->type->is_integer() &&
                            (update->is(Intrinsic::AtomicAdd) || update->is(Intrinsic::InterlockedAdd))));
    }

    // As many as any thread has. The test must pass for just those that it used to run.
    Formula count_rounds() {
        const Symbol round = ranges_.round_of(header_);
        const Formula last = ranges_.bounds.most(
            Polynomial(round),
            ranges_.context_after(header_->exit.targets[is_inside(header_->exit.targets[0]) ? 0 : 1]));
        const Formula rounds = maths_.greatest(maths_.add(last, 1), maths_.constant(1));
        const auto [room, test] =
            room_of(*ranges_.value_of(*header_->exit.value).condition, is_inside(header_->exit.targets[0]));
        if (room.is_lost()) {
            return never;
        }
        Plan& plan = *function_.plan;
        plan.require(maths_.at_most(room.coefficient_of(round).formula(maths_), -1));
        for (const Integer& side : {test->left, test->right}) {
            for (const Polynomial& end : {Polynomial(), Polynomial(rounds, maths_)}) {
                const Polynomial value = side.value.without(round) + side.value.coefficient_of(round) * end;
                plan.require(side.value.top() > round || side.validity
                                 ? never
                                 : ranges_.integers.is_exact({value, side.type}, ranges_.context_after(header_)));
            }
        }
        return rounds;
    }

    Function& function_;
    Ranges& ranges_;
    LaunchMaths& maths_;
    Block* header_;
    const Liveness liveness_;
};

} // namespace

void spread_loop(Program& program, Function& function) {
    if (!is_reshaped(function) || !function.plan->recipe.spreads) {
        return;
    }
    Plan& plan = *function.plan;
    plan.work[0] = plan.extent[0];
    const bool is_one_row = plan.maths.constant_of(plan.extent[1]) == 1;
    const std::unique_ptr<Ranges> ranges = is_one_row ? Ranges::of(function, plan) : nullptr;
    const auto header = std::ranges::find_if(
        function.blocks, [&](const Block* block) { return ranges && ranges->loops.is_header(block); });
    if (header == function.blocks.end() || !Spreader(function, *ranges, *header).run(program)) {
        return plan.give_up();
    }
    simplify(program, function);
}

} // namespace cudafy::passes
