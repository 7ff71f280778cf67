#include "analysis/liveness.h"
#include "ir/builder.h"
#include "ir/effects.h"
#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// How many statements a value may move past.
constexpr std::size_t max_distance = 16;

struct Use {
    Expr** slot = nullptr;
    // Of the code that C may evaluate before the value, or not at all after it.
    Effects beside = effect::none;
    bool is_conditional = false;
};

bool find_use(Expr*& tree, const Variable* variable, Use& use) {
    if (tree->is_get(variable)) {
        use.slot = &tree;
        return true;
    }
    const bool in_order = tree->op == Op::AndAlso || tree->op == Op::OrElse || tree->op == Op::Select;
    for (std::size_t i = 0; i < tree->operands.size(); ++i) {
        if (!find_use(tree->operands[i], variable, use)) {
            continue;
        }
        // Inserted code may evaluate an operand under a condition of its own, or not at all.
        use.is_conditional |= (in_order && i != 0) || (tree->op == Op::Foreign && tree->foreign->is_statement);
        for (std::size_t other = 0; other < tree->operands.size(); ++other) {
            if (other != i && !(in_order && other > i)) {
                use.beside |= effects_of(*tree->operands[other]);
            }
        }
        return true;
    }
    return false;
}

// C++17 evaluates the right side of an assignment first, as the IR does.
bool find_use(Statement& statement, const Variable* variable, Use& use) {
    if (statement.value && find_use(statement.value, variable, use)) {
        return true;
    }
    if (!statement.address || !find_use(statement.address, variable, use)) {
        return false;
    }
    use.beside |= effects_of(*statement.value);
    return true;
}

class Nester {
public:
    Nester(Program& program, const Function& function)
        : build_(program), liveness_(function), uses_(function.variables.size()) {}

    bool run(Block& block) {
        // The exit takes part as one more statement.
        block.statements.push_back({.value = block.exit.value});
        const std::vector<bool> is_single = find_single_uses(block);
        done_.clear();
        bool changed = false;
        for (std::size_t i = 0; i < block.statements.size(); ++i) {
            Statement& statement = block.statements[i];
            while (pull_one(statement)) {
                changed = true;
            }
            done_.push_back({statement, is_single[i]});
        }
        block.exit.value = done_.back().statement.value;
        done_.pop_back();
        block.statements.clear();
        std::ranges::transform(done_, std::back_inserter(block.statements), &Done::statement);
        return changed;
    }

private:
    struct Done {
        Statement statement;
        // It assigns a compiler's variable, which is then read exactly once, in this block.
        bool is_single = false;
    };
    struct Count {
        const Block* block = nullptr;
        std::uint32_t uses = 0;
    };

    std::uint32_t& later_uses(const Block& block, const Variable* variable) {
        Count& count = uses_[variable->id];
        if (count.block != &block) {
            count = {&block, liveness_.is_live_after(&block, variable) ? 2U : 0U};
        }
        return count.uses;
    }

    std::vector<bool> find_single_uses(const Block& block) {
        std::vector<bool> is_single(block.statements.size());
        for (std::size_t i = block.statements.size(); i-- > 0;) {
            const Statement& statement = block.statements[i];
            if (statement.assigns()) {
                const Variable* variable = statement.variable;
                is_single[i] = std::exchange(later_uses(block, variable), 0) == 1 && !variable->is_named &&
                               !variable->is_in_memory;
            }
            for_each_tree_of(statement, [&](const Expr* tree) {
                for_each_node(*tree, [&](const Expr& node) {
                    if (node.op == Op::Get) {
                        ++later_uses(block, node.variable);
                    }
                });
            });
        }
        return is_single;
    }

    bool can_move_past_rest(std::size_t index, Effects effects) const {
        const Statement& moved = done_[index].statement;
        return std::all_of(done_.begin() + static_cast<std::ptrdiff_t>(index) + 1, done_.end(), [&](const Done& later) {
            const Statement& passed = later.statement;
            const bool interferes =
                passed.assigns() && (passed.variable == moved.variable || mentions(*moved.value, passed.variable));
            return !interferes && (effects == effect::none || commute(effects, effects_of(passed)));
        });
    }

    bool pull_one(Statement& statement) {
        for (std::size_t index = done_.size(); index-- > 0 && done_.size() - index <= max_distance;) {
            const Statement& source = done_[index].statement;
            Use use;
            if (!done_[index].is_single || !find_use(statement, source.variable, use)) {
                continue;
            }
            const Effects effects = effects_of(*source.value);
            if ((use.is_conditional && (effects & ~effect::reads) != 0) || !commute(effects, use.beside) ||
                node_count(*source.value) + node_count(*statement.value) > max_tree_nodes ||
                !can_move_past_rest(index, effects)) {
                continue;
            }
            *use.slot = source.value;
            done_.erase(done_.begin() + static_cast<std::ptrdiff_t>(index));
            for_each_tree_of(statement,
                             [&](Expr*& tree) { rewrite(tree, [&](Expr* node) { return build_.fold(node); }); });
            return true;
        }
        return false;
    }

    Builder build_;
    Liveness liveness_;
    std::vector<Count> uses_;
    std::vector<Done> done_;
};

} // namespace

bool nest_expressions(Program& program, Function& function) {
    Nester nester(program, function);
    bool changed = false;
    for (Block* block : function.blocks) {
        changed |= nester.run(*block);
    }
    return changed;
}

} // namespace cudafy::passes
