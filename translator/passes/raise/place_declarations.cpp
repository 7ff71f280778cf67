#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

struct Declarations {
    // The variables to declare before a node; null stands for the start of the function.
    std::unordered_map<const Node*, std::vector<Variable*>> before;
    // The last node that uses a variable, in the list of nodes that declares it.
    std::unordered_map<const Variable*, const Node*> last_use;
};

class Planner {
public:
    explicit Planner(const Function& function) : function_(function), spans_(function.variables.size()) {}

    Declarations run() {
        visit(function_.body);
        Declarations plan;
        for (Variable* variable : function_.variables) {
            const Span& span = spans_[variable->id];
            if (variable->is_parameter || span.first.empty()) {
                continue;
            }
            // A goto may not jump past an initialisation.
            const bool at_start = has_goto_ || variable->is_pinned;
            plan.before[at_start ? nullptr : span.first.back().node].push_back(variable);
            plan.last_use[variable] = span.last;
        }
        return plan;
    }

private:
    struct Step {
        const std::vector<Node>* list;
        const Node* node;
    };
    struct Span {
        // The way to the first use, cut to the lists that hold every use.
        std::vector<Step> first;
        const Node* last = nullptr;
    };

    void use(const Variable* variable, std::size_t max_depth) {
        Span& span = spans_[variable->id];
        if (span.first.empty()) {
            span.first = path_;
        }
        std::size_t depth = 0;
        while (depth < std::min({span.first.size(), path_.size(), max_depth}) &&
               span.first[depth].list == path_[depth].list) {
            ++depth;
        }
        // Nothing can be declared among the cases of a switch.
        depth -= span.first[depth - 1].node->kind == NodeKind::Case ? 1 : 0;
        span.first.resize(depth);
        span.last = path_[depth - 1].node;
    }

    // `is_kept` tells that a pointer in the expression may outlive the statement, and so its target's scope.
    void use(const Expr& expr, bool is_kept) {
        is_kept &= expr.type->has_pointers;
        if (expr.names_variable()) {
            use(expr.variable, expr.op == Op::AddressOf && is_kept ? 1 : path_.size());
        }
        const bool may_store = expr.op == Op::BitCast ||
                               (expr.op == Op::Call && std::ranges::any_of(expr.operands, [](const Expr* operand) {
                                    return operand->type->is_pointer() ? operand->type->element->has_pointers
                                                                       : operand->type->has_pointers;
                                }));
        for (const Expr* operand : expr.operands) {
            use(*operand, is_kept || (may_store && !(expr.op == Op::BitCast && expr.type->is_pointer())));
        }
    }

    void use(const Statement& statement) {
        if (statement.value) {
            use(*statement.value, true);
        }
        if (statement.address) {
            use(*statement.address, false);
        }
        if (statement.variable) {
            use(statement.variable, path_.size());
        }
    }

    void visit(const std::vector<Node>& nodes) {
        for (const Node& node : nodes) {
            path_.push_back({&nodes, &node});
            has_goto_ |= node.kind == NodeKind::Goto;
            use(node.statement);
            visit(node.body);
            if (node.kind != NodeKind::Loop) {
                visit(node.rest);
            }
            for (const Node& step : node.kind == NodeKind::Loop ? std::span(node.rest) : std::span<const Node>()) {
                use(step.statement);
            }
            path_.pop_back();
        }
    }

    const Function& function_;
    std::vector<Span> spans_;
    std::vector<Step> path_;
    bool has_goto_ = false;
};

Node declaration(Variable* variable) {
    return {.kind = NodeKind::Declare, .statement = {.variable = variable}};
}

// In `i = 0; for (; i < n; i++)`, the assignment belongs in the loop's head.
bool starts_loop(Declarations& plan, const Node& node, const Node& next) {
    const Variable* counter = node.statement.variable;
    return counter && next.kind == NodeKind::Loop && plan.before[&next].empty() &&
           std::ranges::any_of(next.rest, [&](const Node& step) { return step.statement.variable == counter; }) &&
           (std::ranges::count(plan.before[&node], counter) == 0 || plan.last_use[counter] == &next);
}

void declare(Declarations& plan, std::vector<Node>& nodes) {
    std::vector<Node> out;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        Node& node = nodes[i];
        declare(plan, node.body);
        declare(plan, node.rest);
        for (Variable* variable : plan.before[&node]) {
            if (node.statement.variable == variable && !mentions(*node.statement.value, variable)) {
                node.kind = NodeKind::Declare;
            } else {
                out.push_back(declaration(variable));
            }
        }
        const bool starts = i + 1 < nodes.size() && starts_loop(plan, node, nodes[i + 1]);
        (starts ? nodes[i + 1].start : out).push_back(std::move(node));
    }
    nodes = std::move(out);
}

} // namespace

void place_declarations(Program&, Function& function) {
    Declarations plan = Planner(function).run();
    declare(plan, function.body);
    std::vector<Node> first;
    std::ranges::transform(plan.before[nullptr], std::back_inserter(first), declaration);
    function.body.insert(function.body.begin(), first.begin(), first.end());
}

} // namespace cudafy::passes
