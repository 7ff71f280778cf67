#include "ir/effects.h"
#include "lower/passes.h"

#include <algorithm>
#include <unordered_set>

namespace cudafy::passes {
namespace {

using namespace ir;

// Which variables and results may be null, or hold a pointer that is.
class Nulls {
public:
    // Callers come first, since most arrays travel from a kernel down.
    explicit Nulls(std::span<Function* const> functions) {
        for (std::size_t known = SIZE_MAX; std::exchange(known, doubted_.size()) != doubted_.size();) {
            std::for_each(functions.rbegin(), functions.rend(), [&](const Function* function) { visit(*function); });
        }
    }

    bool may_be_null(const Expr& expr) const {
        switch (expr.op) {
        case Op::Get: return expr.variable->is_in_memory || doubted_.contains(expr.variable);
        case Op::Call: return doubted_.contains(expr.function);
        case Op::Text:
        case Op::Bytes:
        case Op::AddressOf:
        case Op::GlobalAddress: return false;
        case Op::BitCast:
        case Op::Member: return !expr.operands[0]->type->has_pointers || may_be_null(*expr.operands[0]);
        case Op::MakeStruct:
            return std::ranges::any_of(
                expr.operands, [&](const Expr* part) { return part->type->has_pointers && may_be_null(*part); });
        case Op::Load: return address_root(*expr.operands[0]).op != Op::GlobalAddress;
        default: return !expr.is(Intrinsic::DynamicSharedStart) && !expr.is(Intrinsic::NotNull);
        }
    }

private:
    void flow(const Expr& value, const void* holder) {
        if (value.type->has_pointers && may_be_null(value)) {
            doubted_.insert(holder);
        }
    }

    void visit(const Function& function) {
        for (const Variable* parameter : function.is_kernel ? function.parameters : std::vector<Variable*>()) {
            if (parameter->type->has_pointers && !parameter->is_array) {
                doubted_.insert(parameter);
            }
        }
        for (const Block* block : function.blocks) {
            for (const Statement& statement : block->statements) {
                if (statement.assigns()) {
                    flow(*statement.value, statement.variable);
                }
            }
            if (block->exit.kind == ExitKind::Return && block->exit.value) {
                flow(*block->exit.value, &function);
            }
        }
        for_each_node(function, [&](const Expr& node) {
            if (node.op == Op::FunctionId) {
                doubted_.insert(node.function->parameters.begin(), node.function->parameters.end());
            }
            for (std::size_t i = 0; node.op == Op::Call && i < node.operands.size(); ++i) {
                flow(*node.operands[i], node.function->parameters[i]);
            }
        });
    }

    std::unordered_set<const void*> doubted_;
};

// The pointer that the statement requires not to be null, if it does.
const Expr* checked_pointer(const Statement& statement) {
    const Expr* check = statement.kind == StatementKind::Evaluate ? statement.value : nullptr;
    if (!check || !(check->is(Intrinsic::Check) || check->is(Intrinsic::Require))) {
        return nullptr;
    }
    const Expr& test = *check->operands[0];
    const bool is_of_null =
        test.op == Op::NotEqual && test.operands[0]->type->is_pointer() && test.operands[1]->is_constant();
    return is_of_null ? test.operands[0] : nullptr;
}

} // namespace

void drop_null_checks(Program& program) {
    const Nulls nulls(program.functions);
    for (Function* function : program.functions) {
        std::size_t dropped = 0;
        for (Block* block : function->blocks) {
            dropped += std::erase_if(block->statements, [&](const Statement& statement) {
                const Expr* pointer = checked_pointer(statement);
                return pointer && !nulls.may_be_null(*pointer);
            });
        }
        if (dropped != 0) {
            simplify(program, *function);
        }
        function->effects = effects_of(*function);
    }
}

} // namespace cudafy::passes
