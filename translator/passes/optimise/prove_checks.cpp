#include "analysis/ranges.h"
#include "lower/passes.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

#include <unordered_set>

namespace cudafy::passes {
namespace {

using namespace ir;

class Prover {
public:
    Prover(Ranges& ranges, Plan& plan) : ranges_(ranges), integers_(ranges.integers), maths_(plan.maths), plan_(plan) {}

    bool proves(const Expr& check) {
        return accept(never_fails(check, ranges_.context_of(check)), ranges_.context_of(check));
    }

    // The one target that a branch takes, if it does. A launch's conditions are spent only on ruling out a fault.
    Block* only_target(const Block* block) {
        const Exit& exit = block->exit;
        const Context* context = ranges_.context_after(block);
        for (const bool truth : {true, false}) {
            const bool avoids_fault = exit.targets[truth ? 1 : 0]->exit.kind == ExitKind::Fault;
            const Formula proof = avoids_fault || maths_.has_sample()
                                      ? integers_.shows(*ranges_.value_of(*exit.value).condition, truth, context)
                                      : never;
            if (avoids_fault ? accept(proof, context) : proof == always) {
                return exit.targets[truth ? 0 : 1];
            }
        }
        return nullptr;
    }

private:
    bool accept(Formula proof, const Context* context) {
        // With no sample to tell, that the place is never reached is too long a shot by itself.
        const bool is_proved =
            (proof != never || maths_.has_sample()) &&
            plan_.assume(proof == always ? always : maths_.either(proof, ranges_.bounds.is_unreachable(context)));
        plan_.has_dropped_checks |= is_proved;
        return is_proved;
    }

    Formula never_fails(const Expr& check, const Context* context) {
        const auto integer = [&](std::size_t operand) { return ranges_.value_of(*check.operands[operand]).integer; };
        const auto is_less = [&](const Integer& low, const Integer& high) {
            return integers_.shows({Op::Less, low, high}, true, context);
        };
        if (check.op == Op::Element) {
            const std::size_t rank = check.operands.size() / 2;
            Formula proof = always;
            for (std::size_t axis = 1; axis <= rank && proof != never; ++axis) {
                const Integer index = integer(axis);
                const Integer length = integer(axis + rank);
                // What is between 0 and a length has not wrapped.
                proof =
                    maths_.both(maths_.both(proof, ranges_.bounds.get(index.validity)),
                                maths_.both(ranges_.bounds.is_not_negative(index.value, context),
                                            ranges_.bounds.is_not_negative(length.value - 1 - index.value, context)));
                proof = maths_.both(proof, index.type->size < 4 ? never : integers_.is_exact(length, context));
            }
            return proof;
        }
        switch (check.op == Op::Intrinsic ? check.intrinsic : Intrinsic::Print) {
        case Intrinsic::Guard:
        case Intrinsic::Require:
        case Intrinsic::Check: return integers_.shows(*ranges_.value_of(*check.operands[0]).condition, true, context);
        case Intrinsic::CheckedDivide:
        case Intrinsic::CheckedRemainder: return is_less({0, check.type}, integer(1));
        case Intrinsic::CheckedAdd:
        case Intrinsic::CheckedSubtract:
        case Intrinsic::CheckedMultiply: {
            const Polynomial a = integer(0).value;
            const Polynomial b = integer(1).value;
            const Polynomial result = check.is(Intrinsic::CheckedAdd)        ? a + b
                                      : check.is(Intrinsic::CheckedSubtract) ? a - b
                                                                             : a * b;
            return maths_.both(
                maths_.both(integers_.is_exact(integer(0), context), integers_.is_exact(integer(1), context)),
                integers_.fits({result}, check.type, context));
        }
        case Intrinsic::CheckedConvert:
            return check.operands[0]->type->is_integer() ? maths_.both(integers_.is_exact(integer(0), context),
                                                                       integers_.fits(integer(0), check.type, context))
                                                         : never;
        default: return never;
        }
    }

    Ranges& ranges_;
    Integers& integers_;
    LaunchMaths& maths_;
    Plan& plan_;
};

Expr* without_check(Editor& editor, Expr* check) {
    if (check->op == Op::Element) {
        return editor.unchecked(*check);
    }
    const auto operands = check->operands;
    switch (check->intrinsic) {
    case Intrinsic::CheckedAdd: return editor.exact(Op::Add, operands[0], operands[1]);
    case Intrinsic::CheckedSubtract: return editor.exact(Op::Subtract, operands[0], operands[1]);
    case Intrinsic::CheckedMultiply: return editor.exact(Op::Multiply, operands[0], operands[1]);
    case Intrinsic::CheckedDivide: return editor.binary(Op::Divide, operands[0], operands[1]);
    case Intrinsic::CheckedRemainder: return editor.binary(Op::Remainder, operands[0], operands[1]);
    case Intrinsic::CheckedConvert: return editor.convert(check->type, operands[0]);
    case Intrinsic::Guard:
    case Intrinsic::Require:
    case Intrinsic::Check: return operands[0];
    default: return check;
    }
}

// Also takes the branches that can go only one way.
std::unordered_set<const Expr*> find_needless(Function& function) {
    Plan& plan = *function.plan;
    const std::unique_ptr<Ranges> ranges = Ranges::of(function, plan);
    std::unordered_set<const Expr*> needless;
    for_each_node(function, [&](const Expr& node) {
        const bool is_off = node.site && node.site->only_with_checks && !plan.kind.has_checks;
        if (is_off || ((node.site || node.is(Intrinsic::Guard)) && ranges && Prover(*ranges, plan).proves(node))) {
            needless.insert(&node);
        } else if (node.is(Intrinsic::Guard)) {
            plan.give_up();
        }
    });
    for (Block* block : function.blocks) {
        if (Block* target =
                ranges && block->exit.kind == ExitKind::Branch ? Prover(*ranges, plan).only_target(block) : nullptr) {
            block->exit.targets = {target, target};
        }
    }
    return needless;
}

} // namespace

void prove_checks(Program& program, Function& function) {
    const auto needless = is_planned(function) ? find_needless(function) : std::unordered_set<const Expr*>();
    Editor editor(program, function);
    bool changed = is_planned(function);
    rewrite(function, [&](Expr* node) {
        changed |= node->is(Intrinsic::Within);
        return node->is(Intrinsic::Within) ? node->operands[0]
               : needless.contains(node)   ? without_check(editor, node)
                                           : node;
    });
    if (changed) {
        simplify(program, function);
    }
}

} // namespace cudafy::passes
