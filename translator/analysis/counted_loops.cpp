#include "analysis/counted_loops.h"

#include "analysis/liveness.h"
#include "analysis/loops.h"
#include "ir/effects.h"

namespace cudafy::ir {
namespace {

// Goes from a variable to what it was last assigned among the statements, while that would still give the same.
// Leaves in `before` the statements that come before the result.
Expr* see_through(Expr* expr, std::span<const Statement>& before) {
    const std::span<const Statement> all = before;
    for (std::size_t at = all.size(); at-- > 0 && expr->op == Op::Get && !expr->variable->is_in_memory;) {
        if (all[at].variable != expr->variable) {
            continue;
        }
        if (std::ranges::any_of(all.subspan(at), [&](const Statement& later) {
                return later.assigns() && mentions(*all[at].value, later.variable);
            })) {
            break;
        }
        expr = all[at].value;
        before = all.first(at);
    }
    return expr;
}

std::vector<const Statement*> assignments_to(const Variable* variable, std::span<Block* const> blocks) {
    std::vector<const Statement*> found;
    for (const Block* block : blocks) {
        for (const Statement& statement : block->statements) {
            if (statement.variable == variable) {
                found.push_back(&statement);
            }
        }
    }
    return found;
}

std::optional<CountedLoop> match(const Function& function, const Loops& loops, const Block* header) {
    const Block* latch = loops.latch(header);
    const Exit& exit = header->exit;
    if (!latch || latch->exit.kind != ExitKind::Jump || exit.kind != ExitKind::Branch ||
        loops.contains(header, exit.targets[0]) == loops.contains(header, exit.targets[1])) {
        return std::nullopt;
    }
    bool stays_when_true = loops.contains(header, exit.targets[0]);
    std::span<const Statement> before = header->statements;
    const Expr* test = see_through(exit.value, before);
    for (; test->op == Op::Not; test = see_through(test->operands[0], before)) {
        stays_when_true = !stays_when_true;
    }
    const std::optional<Op> stays = stays_when_true ? std::optional(test->op) : opposite(*test);
    if (!stays || !is_comparison(*stays) || test->operands[0]->op != Op::Get) {
        return std::nullopt;
    }
    Variable* counter = test->operands[0]->variable;
    std::vector<Block*> blocks = loops.blocks(function, header);
    const auto assignments = assignments_to(counter, blocks);
    const auto last = std::ranges::find(latch->statements, counter, &Statement::variable);
    if (counter->is_in_memory || !counter->type->is_integer() || assignments.size() != 1 ||
        last == latch->statements.end()) {
        return std::nullopt;
    }
    before = {latch->statements.begin(), last};
    Expr* step = see_through(last->value, before);
    if ((step->op != Op::Add && step->op != Op::Subtract) || !step->operands[0]->is_get(counter)) {
        return std::nullopt;
    }
    return CountedLoop{std::move(blocks), counter, *stays, test->operands[1], step};
}

class InvariantFinder {
public:
    InvariantFinder(Builder& build, const Function& function, const CountedLoop& loop, Freedoms freedoms)
        : build_(build), loop_(loop), freedoms_(freedoms), assignments_(count_assignments(function)) {}

    Expr* expand(const Expr& expr) {
        Expr* copy = build_.clone(&expr);
        rewrite(copy, [&](Expr* node) {
            // What was proved of it held only where it was.
            const bool divides =
                (node->op == Op::Divide || node->op == Op::Remainder) && !node->operands[1]->is_constant();
            node->cannot_wrap = false;
            holds = holds && ++nodes_ <= max_nodes && node->op != Op::Call && !divides &&
                    (own_effects(*node) == effect::none || (node->op == Op::Load && freedoms_.may_load));
            const auto inside = holds && node->op == Op::Get ? assignments_to(node->variable, loop_.blocks)
                                                             : std::vector<const Statement*>();
            if (inside.empty() || (freedoms_.may_count && node->variable == loop_.counter && steps_last())) {
                return node;
            }
            // The only assignment of a variable comes before each of its uses.
            holds = assignments_[node->variable->id] == 1;
            return holds ? expand(*inside[0]->value) : node;
        });
        return copy;
    }

    bool holds = true;

private:
    static constexpr int max_nodes = 64;

    bool steps_last() const {
        return std::ranges::any_of(loop_.blocks, [&](const Block* block) {
            return !block->statements.empty() && block->statements.back().variable == loop_.counter;
        });
    }

    Builder& build_;
    const CountedLoop& loop_;
    Freedoms freedoms_;
    std::vector<std::uint32_t> assignments_;
    int nodes_ = 0;
};

} // namespace

std::vector<CountedLoop> find_counted_loops(const Function& function) {
    const Loops loops(function, Dominators(function));
    std::vector<CountedLoop> found;
    for (const Block* block : function.blocks) {
        if (auto loop = loops.is_header(block) ? match(function, loops, block) : std::nullopt) {
            found.push_back(std::move(*loop));
        }
    }
    return found;
}

bool only_reads(const CountedLoop& loop) {
    return std::ranges::all_of(loop.blocks, [](const Block* block) {
        return std::ranges::none_of(block->statements, [](const Statement& statement) {
            return (effects_of(statement) & (effect::writes | effect::synchronizes)) != 0;
        });
    });
}

Expr* invariant_form(Builder& build, const Function& function, const CountedLoop& loop, const Expr& expr,
                     Freedoms freedoms) {
    InvariantFinder finder(build, function, loop, freedoms);
    Expr* expanded = finder.expand(expr);
    return finder.holds ? expanded : nullptr;
}

} // namespace cudafy::ir
