// Each block is written once. One with a single way in goes where that way is; any other follows its immediate
// dominator, or the loop that it leaves. A jump is then a fall, a break, a continue or, failing those, a goto.
#include "analysis/loops.h"
#include "ir/builder.h"
#include "raise/loop_steps.h"
#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;
using Nodes = std::vector<Node>;

// Compilers limit the nesting of braces.
constexpr int max_depth = 100;

bool ends_in_jump(const Nodes& nodes) {
    const NodeKind last = nodes.empty() ? NodeKind::Label : nodes.back().kind;
    return last == NodeKind::Break || last == NodeKind::Continue || last == NodeKind::Goto ||
           last == NodeKind::Return || last == NodeKind::Fault;
}

Node node_of(NodeKind kind, Location location, Expr* value = nullptr) {
    return {.kind = kind, .statement = {.value = value, .location = location}};
}

class Structurer {
public:
    Structurer(Program& program, Function& function)
        : build_(program), function_(function), steps_(separate_steps(program, function)), dominators_(function),
          loops_(function, dominators_), places_(function.blocks.size()) {
        place_blocks();
    }

    Nodes run() {
        Nodes body;
        write_sequence({function_.blocks.front()}, {.next = &end_}, body);
        while (!too_deep_.empty()) {
            if (!ends_in_jump(body) && function_.result->is_void()) {
                body.push_back({NodeKind::Return});
            }
            const Block* block = too_deep_.back();
            too_deep_.pop_back();
            write_sequence({block}, {}, body);
        }
        drop_unused_labels(body);
        return body;
    }

private:
    struct Place {
        bool is_inline = false;
        bool has_goto = false;
        std::vector<const Block*> followers;
        std::vector<const Block*> loop_followers;
        // Of a loop: the blocks outside it that one branch inside it leads to.
        std::vector<const Block*> private_exits;
    };

    // Where falling off the end, `break` and `continue` lead; null if nowhere.
    struct Context {
        const Block* next = nullptr;
        const Block* after_break = nullptr;
        const Block* after_continue = nullptr;
        int depth = 0;
    };

    static bool only_returns(const Block* block) {
        return block->id != 0 && block->statements.empty() && block->exit.kind == ExitKind::Return &&
               !block->exit.value;
    }

    void place_blocks() {
        for (const Block* block : function_.blocks) {
            const Block* parent = dominators_.parent(block);
            if (!parent || only_returns(block) || steps_.contains(block)) {
                continue;
            }
            const Block* left_loop = nullptr;
            for (const Block* loop = loops_.innermost(parent); loop && !loops_.contains(loop, block);
                 loop = loops_.outer(loop)) {
                left_loop = loop;
            }
            const bool has_one_way_in = std::ranges::all_of(block->predecessors, [&](const Block* from) {
                return from == parent || (loops_.is_header(block) && loops_.contains(block, from));
            });
            places_[block->id].is_inline = has_one_way_in && parent->exit.kind != ExitKind::Jump;
            if (left_loop) {
                Place& loop = places_[left_loop->id];
                (places_[block->id].is_inline ? loop.private_exits : loop.loop_followers).push_back(block);
            } else if (!places_[block->id].is_inline) {
                places_[parent->id].followers.push_back(block);
            }
        }
        for (const Block* header : function_.blocks) {
            choose_main_exit(header);
        }
    }

    // Where nothing else follows the loop, the exit of its own test does, or else the last one in the source.
    void choose_main_exit(const Block* header) {
        Place& loop = places_[header->id];
        const auto tested =
            std::ranges::find(loop.private_exits, header, [&](const Block* exit) { return dominators_.parent(exit); });
        const bool test_leaves = std::ranges::any_of(
            header->exit.targets, [&](const Block* target) { return !loops_.contains(header, target); });
        if (!loop.loop_followers.empty() || loop.private_exits.empty() ||
            (test_leaves && tested == loop.private_exits.end())) {
            return;
        }
        const Block* exit =
            tested != loop.private_exits.end() ? *tested : *std::ranges::max_element(loop.private_exits, comes_before);
        places_[exit->id].is_inline = false;
        loop.loop_followers.push_back(exit);
    }

    static Node label(const Block* block) { return {.kind = NodeKind::Label, .numbers = {block->id}}; }

    void write_sequence(const std::vector<const Block*>& blocks, Context context, Nodes& out) {
        const Block* last = context.next;
        std::vector<const Block*> pending(blocks.rbegin(), blocks.rend());
        while (!pending.empty()) {
            const Block* block = pending.back();
            pending.pop_back();
            const Place& place = places_[block->id];
            const auto& followers = loops_.is_header(block) ? place.loop_followers : place.followers;
            pending.insert(pending.end(), followers.rbegin(), followers.rend());
            context.next = pending.empty() ? last : pending.back();
            if (!place.is_inline || loops_.is_header(block)) {
                out.push_back(label(block));
            }
            loops_.is_header(block) ? write_loop(block, context, out) : write_block(block, context, out);
        }
    }

    void write_loop(const Block* header, Context outside, Nodes& out) {
        const Block* latch = loops_.latch(header);
        const Block* again = steps_.contains(latch) ? latch : header;
        const Context inside{again, outside.next, again, outside.depth + 1};
        const auto& followers = places_[header->id].followers;
        Node loop = node_of(NodeKind::Loop, header->exit.location);
        loop.numbers.assign(header->unrolling != 0 ? 1 : 0, header->unrolling);
        Context first = inside;
        first.next = followers.empty() ? again : followers.front();
        write_block(header, first, loop.body);
        write_sequence(followers, inside, loop.body);
        if (again != header) {
            loop.body.push_back(label(again));
            for (const Statement& statement : again->statements) {
                loop.rest.push_back({.statement = statement});
            }
        }
        if (!loop.body.empty()) {
            const Node& test = loop.body.front();
            if (test.kind == NodeKind::If && test.rest.empty() && test.body.size() == 1 &&
                test.body[0].kind == NodeKind::Break) {
                loop.statement.value = build_.negation(test.statement.value);
                loop.body.erase(loop.body.begin());
            }
        }
        out.push_back(std::move(loop));
    }

    void write_block(const Block* block, const Context& context, Nodes& out) {
        for (const Statement& statement : block->statements) {
            out.push_back({.statement = statement});
        }
        const Exit& exit = block->exit;
        switch (exit.kind) {
        case ExitKind::Jump: return write_jump(block, exit.targets[0], context, out);
        case ExitKind::Branch: return write_if(block, context, out);
        case ExitKind::Switch: return write_switch(block, context, out);
        case ExitKind::Return:
            return exit.value ? out.push_back(node_of(NodeKind::Return, exit.location, exit.value))
                              : write_jump(block, &end_, context, out);
        default: out.push_back(node_of(NodeKind::Fault, exit.location)); out.back().site = exit.site;
        }
    }

    void write_jump(const Block* from, const Block* target, Context context, Nodes& out) {
        target = only_returns(target) ? &end_ : target;
        if (target == context.next) {
            return;
        }
        if (target == &end_) {
            const bool breaks = context.after_break == &end_ && (loops_.is_header(from) || !context.next);
            return out.push_back({breaks ? NodeKind::Break : NodeKind::Return});
        }
        if (target == context.after_break || target == context.after_continue) {
            return out.push_back({target == context.after_break ? NodeKind::Break : NodeKind::Continue});
        }
        Place& place = places_[target->id];
        if (place.is_inline && dominators_.parent(target) == from) {
            if (++context.depth < max_depth) {
                return write_sequence({target}, context, out);
            }
            place.is_inline = false;
            too_deep_.push_back(target);
        }
        place.has_goto = true;
        out.push_back({.kind = NodeKind::Goto, .numbers = {target->id}});
    }

    void write_if(const Block* block, const Context& context, Nodes& out) {
        const Exit& exit = block->exit;
        Node test = node_of(NodeKind::If, exit.location, exit.value);
        write_jump(block, exit.targets[0], context, test.body);
        write_jump(block, exit.targets[1], context, test.rest);
        // A branch that leaves comes first, so that the other needs no `else`; otherwise the source's order is kept.
        const auto rank = [](const Nodes& nodes) {
            return nodes.empty()                      ? 4
                   : !ends_in_jump(nodes)             ? 3
                   : nodes.size() > 1                 ? 2
                   : nodes[0].kind != NodeKind::Break ? 1
                                                      : 0;
        };
        if (rank(test.body) != rank(test.rest) ? rank(test.rest) < rank(test.body)
                                               : comes_before(exit.targets[1], exit.targets[0])) {
            std::swap(test.body, test.rest);
            test.statement.value = build_.negation(exit.value);
        }
        Nodes after = ends_in_jump(test.body) ? std::exchange(test.rest, {}) : Nodes();
        out.push_back(std::move(test));
        std::ranges::move(after, std::back_inserter(out));
    }

    void write_switch(const Block* block, const Context& outside, Nodes& out) {
        const Exit& exit = block->exit;
        std::map<std::uint32_t, Node> cases;
        for (std::uint32_t value = 0; value + 1 < exit.targets.size(); ++value) {
            if (exit.targets[value] != exit.targets.back()) {
                cases[exit.targets[value]->id].numbers.push_back(value);
            }
        }
        Node choice = node_of(NodeKind::Switch, exit.location, exit.value);
        const auto add = [&](const Block* target, Node arm) {
            arm.kind = NodeKind::Case;
            write_jump(block, target, {nullptr, outside.next, outside.after_continue, outside.depth + 1}, arm.body);
            if (!arm.numbers.empty() || arm.body.size() != 1 || arm.body[0].kind != NodeKind::Break) {
                choice.body.push_back(std::move(arm));
            }
        };
        for (auto& [id, arm] : cases) {
            add(function_.blocks[id], std::move(arm));
        }
        add(exit.targets.back(), {});
        out.push_back(std::move(choice));
    }

    void drop_unused_labels(Nodes& nodes) {
        std::erase_if(nodes, [&](const Node& node) {
            return node.kind == NodeKind::Label && !places_[node.numbers[0]].has_goto;
        });
        for (Node& node : nodes) {
            drop_unused_labels(node.body);
            drop_unused_labels(node.rest);
        }
    }

    Builder build_;
    Function& function_;
    std::set<const Block*> steps_;
    Dominators dominators_;
    Loops loops_;
    std::vector<Place> places_;
    std::vector<const Block*> too_deep_;
    // Stands for the end of the function.
    Block end_;
};

} // namespace

void structure_control_flow(Program& program, Function& function) {
    function.body = Structurer(program, function).run();
}

} // namespace cudafy::passes
