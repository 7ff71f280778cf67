#include "analysis/liveness.h"
#include "analysis/loops.h"
#include "analysis/points_to.h"
#include "lower/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

class EscapeFinder {
public:
    explicit EscapeFinder(const Function& function) : function_(function), points_to_(function), liveness_(function) {}

    // About the array or closure that the statement makes. Null if all is well.
    const char* find(const Block* block, std::size_t index) const {
        const Variable* storage = block->statements[index].variable;
        const bool is_stored = points_to_.is_stored(storage);
        if (points_to_.is_returned(storage) || (is_stored && !function_.is_kernel)) {
            return "This array or lambda may be used after its method has returned, which needs the heap";
        }
        const auto holds_earlier_one = [&](const Variable* variable) {
            return variable != storage && points_to_.leads_to(variable, storage) &&
                   liveness_.is_live_before(block, index, variable) &&
                   !was_just_cleared(variable, std::span(block->statements).first(index), storage);
        };
        if (is_in_cycle(function_, block) &&
            (is_stored || std::ranges::any_of(function_.variables, holds_earlier_one))) {
            return "This array or lambda may still be in use when the loop makes the next one, which needs the heap";
        }
        return nullptr;
    }

private:
    // As a constructor's struct is, just before its arrays are made.
    bool was_just_cleared(const Variable* variable, std::span<const Statement> before, const Variable* storage) const {
        for (auto statement = before.rbegin(); statement != before.rend(); ++statement) {
            if (statement->variable == variable && statement->value->is_constant()) {
                return true;
            }
            if (statement->value && mentions_holder(*statement->value, storage)) {
                return false;
            }
        }
        return false;
    }

    bool mentions_holder(const Expr& expr, const Variable* storage) const {
        return (expr.names_variable() && points_to_.leads_to(expr.variable, storage)) ||
               std::ranges::any_of(expr.operands,
                                   [&](const Expr* operand) { return mentions_holder(*operand, storage); });
    }

    const Function& function_;
    PointsTo points_to_;
    Liveness liveness_;
};

} // namespace

void check_escapes(Program& program, Function& function) {
    std::optional<EscapeFinder> finder;
    for (Block* block : function.blocks) {
        for (std::size_t i = 0; i < block->statements.size(); ++i) {
            const Statement& statement = block->statements[i];
            if (statement.zeroing != Zeroing::Fresh || !statement.variable->is_in_memory) {
                continue;
            }
            if (const char* escape = (finder ? *finder : finder.emplace(function)).find(block, i)) {
                block->statements.push_back(program.refusal(Problem::Escape, escape, statement.location));
            }
        }
    }
}

} // namespace cudafy::passes
