#include "ir/call_graph.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cudafy::ir {
namespace {

// Tarjan's strongly connected components, without recursion: call chains can be as long as a program likes.
class ComponentFinder {
public:
    explicit ComponentFinder(bool with_dispatch = true) : with_dispatch_(with_dispatch) {}

    template <typename Found>
    void run(Function* root, Found found) {
        if (!states_.contains(root)) {
            enter(root);
        }
        while (!path_.empty()) {
            Frame& frame = path_.back();
            State& state = states_[frame.function];
            if (frame.next < frame.callees.size()) {
                Function* callee = frame.callees[frame.next++];
                if (const auto known = states_.find(callee); known == states_.end()) {
                    enter(callee);
                } else if (known->second.is_open) {
                    state.low = std::min(state.low, known->second.index);
                }
                continue;
            }
            if (state.low == state.index) {
                const bool recursive =
                    open_.back() != frame.function || std::ranges::count(frame.callees, frame.function) != 0;
                while (state.is_open) {
                    states_[open_.back()].is_open = false;
                    found(open_.back(), recursive);
                    open_.pop_back();
                }
            }
            path_.pop_back();
            if (!path_.empty()) {
                std::size_t& low = states_[path_.back().function].low;
                low = std::min(low, state.low);
            }
        }
    }

private:
    struct State {
        std::size_t index = 0;
        std::size_t low = 0;
        bool is_open = true;
    };
    struct Frame {
        Function* function;
        std::vector<Function*> callees;
        std::size_t next = 0;
    };

    void enter(Function* function) {
        const std::size_t index = states_.size();
        states_[function] = {index, index};
        open_.push_back(function);
        path_.push_back(
            {function, with_dispatch_ || !function->dispatches ? callees(*function) : std::vector<Function*>()});
    }

    bool with_dispatch_;
    std::unordered_map<const Function*, State> states_;
    std::vector<Function*> open_;
    std::vector<Frame> path_;
};

} // namespace

std::vector<Function*> callees(const Function& function) {
    std::vector<Function*> found;
    std::unordered_set<const Function*> seen;
    for_each_node(function, [&](const Expr& node) {
        if ((node.op == Op::Call || node.op == Op::FunctionId) && seen.insert(node.function).second) {
            found.push_back(node.function);
        }
    });
    return found;
}

std::vector<Function*> reachable_from(std::span<Function* const> roots) {
    std::vector<Function*> functions;
    ComponentFinder finder;
    for (Function* root : roots) {
        finder.run(root, [&](Function* function, bool) { functions.push_back(function); });
    }
    return functions;
}

void collect_functions(Program& program, bool with_dispatch) {
    program.functions.clear();
    ComponentFinder finder(with_dispatch);
    const auto add = [&](Function* function, bool recursive) {
        function->is_recursive = recursive;
        program.functions.push_back(function);
    };
    for (Function* function : with_dispatch ? std::vector<Function*>() : reachable_from(program.roots)) {
        finder.run(function, add);
    }
    for (Function* root : program.roots) {
        finder.run(root, add);
        for (Function* variant : root->variants) {
            finder.run(variant, add);
        }
    }
}

} // namespace cudafy::ir
