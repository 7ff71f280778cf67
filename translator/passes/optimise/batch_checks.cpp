#include "analysis/liveness.h"
#include "ir/copier.h"
#include "ir/effects.h"
#include "lower/passes.h"
#include "optimise/batches.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

#include <functional>

namespace cudafy::passes {
namespace {

using namespace ir;

// The compilers unroll a loop of fewer rounds whole.
constexpr std::int64_t fewest_rounds = 32;

bool is_checked_element(const Expr& node) {
    return node.op == Op::Element && node.site && node.operands.size() == 3 && node.operands[1]->type->size == 4;
}

// An index that follows from the counter is tested before the batch. In a loop that only reads, any other is clamped,
// and the batch is forgotten if that changed one. Either way, the loop itself then runs on to its fault.
class Batcher {
public:
    Batcher(Editor& editor, const Batching& plan, const Liveness& liveness)
        : editor_(editor), function_(editor.function()), plan_(plan),
          carried_(carried_variables(plan.loop.blocks, liveness)) {
        const bool can_forget = only_reads(plan.loop) && leaves_only_by_its_test();
        for_each_check(plan.loop.blocks, [&](Expr*& element) {
            Expr* length = invariant_form(editor, function_, plan.loop, *element->operands[2]);
            Expr* index = invariant_form(editor, function_, plan.loop, *element->operands[1], {.may_count = true});
            checks_.push_back({length, length ? index : nullptr});
            clamps_ |= !checks_.back().index;
            can_clamp_ &= can_forget && length;
            return std::nullopt;
        });
        clamps_ &= can_clamp_;
    }

    bool pays() const {
        const bool is_short = plan_.bound->is_constant() && plan_.bound->bits < fewest_rounds;
        return !is_short && (clamps_ || std::ranges::any_of(checks_, &Check::index));
    }

    void run() {
        const Batch batch = make_batch(editor_, function_, plan_);
        Block* first = batch.rounds.front().front();
        Block* guard = editor_.program().new_block(function_, first->order);
        batch.test->exit.targets[0] = guard;
        Expr* passes = editor_.boolean(true);
        const auto require = [&](Expr* condition) {
            passes = passes->is_constant(1) ? condition : editor_.binary(Op::And, passes, condition);
        };
        Variable* was_clamped = clamps_ ? prepare_to_forget(guard, batch) : nullptr;
        for (std::size_t round = 0; round < batch.rounds.size(); ++round) {
            auto check = checks_.begin();
            for_each_check(batch.rounds[round], [&](Expr*& element) -> std::optional<Statement> {
                if (const auto [length, index] = *check++; index) {
                    require(is_within(in_round(index, round), length));
                    element = editor_.unchecked(*element);
                } else if (clamps_) {
                    round == 0 ? require(is_within(editor_.integer(0), length)) : void();
                    return clamp(element, was_clamped);
                }
                return std::nullopt;
            });
        }
        editor_.branch(guard, editor_.binary(Op::Or, passes, editor_.negation(has_checks())), first, header());
        header()->unrolling = 1;
    }

private:
    struct Check {
        Expr* length;
        // In terms of the counter, or null.
        Expr* index;
    };

    Block* header() const { return plan_.loop.blocks.front(); }

    // `visit` may give a statement to go before the check's own.
    static void for_each_check(std::span<Block* const> blocks,
                               const std::function<std::optional<Statement>(Expr*&)>& visit) {
        for (Block* block : blocks) {
            for (auto at = block->statements.begin(); at != block->statements.end(); ++at) {
                if (const auto added =
                        at->assigns() && is_checked_element(*at->value) ? visit(at->value) : std::nullopt) {
                    at = block->statements.insert(at, *added) + 1;
                }
            }
        }
    }

    // What a clamped index has loaded must not end the thread, nor make it fail.
    bool leaves_only_by_its_test() const {
        const std::vector<Block*>& blocks = plan_.loop.blocks;
        return std::ranges::all_of(blocks, [&](const Block* block) {
            const auto cannot_fail = [](const Statement& statement) {
                return is_checked_element(*statement.value) ? statement.assigns()
                                                            : (effects_of(statement) & ~effect::reads) == 0;
            };
            const auto is_inside = [&](const Block* target) { return std::ranges::count(blocks, target) != 0; };
            return std::ranges::all_of(block->statements, cannot_fail) &&
                   (block == header() || std::ranges::all_of(block->exit.targets, is_inside));
        });
    }

    // A variant that is built with its kernel may be compiled either way.
    Expr* has_checks() {
        return function_.plan->maths.has_sample() ? editor_.boolean(true)
                                                  : editor_.intrinsic(Intrinsic::HasChecks, bool_type());
    }
    Expr* natural(const Expr* value) { return editor_.convert(integer_type(4, false), editor_.clone(value)); }
    Expr* is_within(const Expr* index, const Expr* length) {
        return editor_.binary(Op::Less, natural(index), natural(length));
    }

    Expr* in_round(const Expr* index, std::size_t round) {
        Variable* counter = plan_.loop.counter;
        Expr* copy = editor_.clone(index);
        rewrite(copy, [&](Expr* node) {
            Expr* steps = node->is_get(counter)
                              ? editor_.binary(Op::Multiply, editor_.clone(plan_.step),
                                               editor_.constant(counter->type, static_cast<std::int64_t>(round)))
                              : nullptr;
            return steps ? editor_.binary(Op::Add, node, steps) : node;
        });
        return copy;
    }

    // Gives the statement that notes it.
    Statement clamp(Expr*& element, Variable* was_clamped) {
        Expr*& index = element->operands[1];
        Expr* is_outside =
            editor_.binary(Op::And, editor_.negation(is_within(index, element->operands[2])), has_checks());
        index = editor_.make(Op::Select, index->type, {editor_.clone(is_outside), editor_.zero(index->type), index});
        element = editor_.unchecked(*element);
        return assignment(was_clamped, editor_.binary(Op::Or, editor_.get(was_clamped), is_outside), {});
    }

    Variable* prepare_to_forget(Block* guard, const Batch& batch) {
        Block* forget = editor_.program().new_block(function_, guard->order);
        for (Variable* variable : carried_) {
            forget->statements.push_back(
                assignment(variable, editor_.get(editor_.assign(guard, "", editor_.get(variable))), {}));
        }
        forget->exit = jump_to(header());
        Variable* was_clamped = editor_.assign(guard, "wasClamped", editor_.boolean(false));
        Block* end = editor_.program().new_block(function_, guard->order);
        redirect(batch.rounds.back(), batch.test, end);
        editor_.branch(end, editor_.get(was_clamped), forget, batch.test);
        return was_clamped;
    }

    Editor& editor_;
    Function& function_;
    const Batching& plan_;
    std::vector<Variable*> carried_;
    std::vector<Check> checks_;
    bool clamps_ = false;
    bool can_clamp_ = true;
};

} // namespace

void batch_checks(Program& program, Function& function) {
    if (!is_planned(function) || is_reshaped(function) || !has_node(function, is_checked_element)) {
        return;
    }
    Editor editor(program, function);
    const std::vector<Batching> plans = plan_batches(editor, function);
    const Liveness liveness(function);
    // All look at the function before any changes it.
    std::vector<Batcher> batchers;
    for (const Batching& plan : plans) {
        if (Batcher batcher(editor, plan, liveness); batcher.pays()) {
            batchers.push_back(std::move(batcher));
        }
    }
    std::ranges::for_each(batchers, &Batcher::run);
    if (!batchers.empty()) {
        simplify_flow(program, function);
    }
}

} // namespace cudafy::passes
