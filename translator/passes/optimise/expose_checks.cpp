#include "ir/effects.h"
#include "ir/flow.h"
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
        const auto operand = [&](std::size_t index) { return editor_.clone(check.operands[index]); };
        if (check.op == Op::Element) {
            const std::size_t rank = check.operands.size() / 2;
            for (std::size_t axis = 1; axis <= rank; ++axis) {
                const Type* type = integer_type(std::max(check.operands[axis]->type->size, 4U), false);
                require(editor_.binary(Op::Less, editor_.convert(type, operand(axis)),
                                       editor_.convert(type, operand(axis + rank))),
                        check.site, operand(axis), operand(axis + rank), axis - 1);
            }
            return editor_.unchecked(check);
        }
        if (check.is(Intrinsic::Check) || check.is(Intrinsic::Require)) {
            require(operand(0), check.site);
            return editor_.boolean(true);
        }
        if (!check.is(Intrinsic::CheckedDivide) && !check.is(Intrinsic::CheckedRemainder)) {
            return &check;
        }
        const auto differs = [&](std::size_t index, std::int64_t from) {
            return editor_.binary(Op::NotEqual, operand(index), editor_.constant(check.type, from));
        };
        require(differs(1, 0), check.site);
        if (check.type->is_signed()) {
            Site overflow = *check.site;
            overflow.exception = std::exchange(overflow.next_exception, {});
            overflow.number = overflow.number ? std::optional(*overflow.number + 1) : std::nullopt;
            require(editor_.binary(Op::Or, differs(1, -1), differs(0, INT64_MIN >> (64 - 8 * check.type->size))),
                    editor_.program().keep(overflow));
        }
        return editor_.binary(check.is(Intrinsic::CheckedDivide) ? Op::Divide : Op::Remainder, check.operands[0],
                              check.operands[1]);
    }

    void require(Expr* condition, const Site* site) {
        require(condition, site, editor_.integer(0), editor_.integer(0), 0);
    }

    void require(Expr* condition, const Site* site, Expr* index, Expr* length, std::size_t dimension) {
        // A variant that is built with its kernel may be compiled either way.
        if (site->only_with_checks && !function_.plan->maths.has_sample()) {
            condition = editor_.binary(Op::Or, condition,
                                       editor_.negation(editor_.intrinsic(Intrinsic::HasChecks, bool_type())));
        }
        Block* failure = editor_.new_block();
        fail_in(failure, site, index, length, dimension);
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
