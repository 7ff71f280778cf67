#include "raise/identifiers.h"
#include "raise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

class VariableNamer {
public:
    VariableNamer(const Symbols& symbols, Function& function) : symbols_(symbols), function_(function) {}

    void run() {
        for_each_node(function_, [&](const Expr& node) { note(node); });
        for (const Variable* variable : function_.variables) {
            if (variable->is_named) {
                source_names_.insert(variable->name);
            }
        }
        for (Variable* parameter : function_.parameters) {
            name(*parameter);
        }
        for (auto& [array, name] : function_.shared_arrays) {
            name = take(array->name, false);
        }
        name_scope(function_.body);
    }

private:
    void note(const Expr& node) {
        if (node.op == Op::Call) {
            names_.reserve(node.function->symbol);
        } else if (node.op == Op::Intrinsic) {
            names_.reserve(c_function(node));
        } else if (node.op == Op::Foreign) {
            names_.reserve(node.foreign->callee);
        } else if (node.op == Op::GlobalAddress && !node.global->symbol.empty()) {
            names_.reserve(node.global->symbol);
        } else if (node.op == Op::GlobalAddress && shared_.insert(node.global).second) {
            function_.shared_arrays.emplace_back(node.global, "");
        }
    }

    // A name from the source is kept for the variable that had it.
    std::string take(const std::string& wanted, bool is_from_source) {
        return names_.take(legal_identifier(wanted.empty() ? "t" : wanted, NameScope::Local),
                           [&](const std::string& name) {
                               return symbols_.names_to_avoid.contains(name) ||
                                      (source_names_.contains(name) && !(is_from_source && name == wanted));
                           });
    }

    void name(Variable& variable) {
        variable.name = take(variable.name, std::exchange(variable.is_named, true));
        in_scope_.push_back(&variable);
    }

    void close_scope(std::size_t size) {
        for (; in_scope_.size() > size; in_scope_.pop_back()) {
            names_.release(in_scope_.back()->name);
        }
    }

    void name_declared(const Node& node) {
        if (node.kind == NodeKind::Declare) {
            name(*node.statement.variable);
        }
    }

    void name_scope(const std::vector<Node>& nodes) {
        const std::size_t outer = in_scope_.size();
        for (const Node& node : nodes) {
            name_declared(node);
            const std::size_t before_head = in_scope_.size();
            for (const Node& start : node.start) {
                name_declared(start);
            }
            name_scope(node.body);
            name_scope(node.rest);
            close_scope(before_head);
        }
        close_scope(outer);
    }

    const Symbols& symbols_;
    Function& function_;
    NameSet names_;
    std::unordered_set<std::string> source_names_;
    std::unordered_set<const Global*> shared_;
    std::vector<const Variable*> in_scope_;
};

} // namespace

void name_variables(Program& program, Function& function) {
    VariableNamer(program.symbols, function).run();
}

} // namespace cudafy::passes
