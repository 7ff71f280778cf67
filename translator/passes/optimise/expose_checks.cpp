#include "ir/effects.h"
#include "ir/flow.h"
#include "lower/checks.h"
#include "lower/passes.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

class Exposer {
public:
    Exposer(Program& program, Function& function) : editor_(program, function), function_(function) {}

    void run() {
        const std::vector<Block*> blocks = function_.blocks;
        Block* entry = editor_.new_entry();
        for (Variable*& part : round_) {
            part = editor_.assign(entry, "", editor_.integer(0));
        }
        for (Block* block : blocks) {
            end_ = block;
            const Exit exit = block->exit;
            for (const Statement& statement : std::exchange(block->statements, {})) {
                add(statement);
            }
            end_->exit = exit;
            if (exit.kind == ExitKind::Fault) {
                fail_in(end_, exit.site, editor_.integer(0), editor_.integer(0), 0);
            }
        }
    }

private:
    void add(Statement statement) {
        Expr& value = *statement.value;
        if (value.is(Intrinsic::EnterRound)) {
            for (std::size_t i = 0; i < round_.size(); ++i) {
                end_->statements.push_back(assignment(round_[i], value.operands[i], statement.location));
            }
            return;
        }
        if (value.site &&
            std::ranges::all_of(value.operands, [](const Expr* operand) { return is_removable(*operand); })) {
            statement.value = expose(value);
        }
        end_->statements.push_back(statement);
    }

    Expr* expose(Expr& check) {
        const std::optional<SplitCheck> split = split_check(editor_, check);
        if (!split) {
            return &check;
        }
        std::ranges::for_each(split->requirements, [&](const Requirement& requirement) { require(requirement); });
        return split->result;
    }

    void require(const Requirement& requirement) {
        Expr* condition = requirement.condition;
        // A variant that is built with its kernel may be compiled either way.
        if (requirement.site->only_with_checks && !function_.plan->maths.has_sample()) {
            condition = editor_.binary(Op::Or, condition,
                                       editor_.negation(editor_.intrinsic(Intrinsic::HasChecks, bool_type())));
        }
        Block* failure = editor_.new_block();
        fail_in(failure, requirement.site, requirement.index, requirement.length, requirement.dimension);
        Block* next = editor_.program().new_block(function_, end_->order);
        editor_.branch(std::exchange(end_, next), condition, next, failure);
    }

    void fail_in(Block* block, const Site* site, Expr* index, Expr* length, std::size_t dimension) {
        Expr* note = editor_.intrinsic(Intrinsic::NoteFault, void_type(),
                                       {editor_.convert(long_type(), index), editor_.convert(long_type(), length),
                                        editor_.integer(static_cast<std::int64_t>(dimension)), editor_.get(round_[0]),
                                        editor_.get(round_[1]), editor_.get(round_[2])},
                                       site);
        block->statements.push_back({.value = note, .location = site->location});
        block->exit = {};
    }

    Editor editor_;
    Function& function_;
    // The operands of the last EnterRound.
    std::array<Variable*, 3> round_{};
    Block* end_ = nullptr;
};

} // namespace

void expose_checks(Program& program, Function& function) {
    if (!is_reshaped(function)) {
        return;
    }
    Exposer(program, function).run();
    order_blocks(function);
    simplify(program, function);
    if (has_node(function, [](const Expr& node) { return node.site && !node.is(Intrinsic::NoteFault); })) {
        function.plan->give_up();
    }
}

} // namespace cudafy::passes
