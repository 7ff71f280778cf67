// What each integer, comparison and pointer of a kernel is, in terms of its thread, its loops' rounds and its launch.
// Checks are proved, threads found independent and host arrays cut down from this alone.
#pragma once

#include "analysis/integers.h"
#include "analysis/loops.h"
#include "ir/plan.h"

#include <unordered_map>

namespace cudafy::ir {

// The integers among a kernel's parameters, in the order in which a launch's inputs have them.
std::vector<IntegerArgument> integer_arguments(const Function& kernel);

struct Pointer {
    // One of these is set, unless it could lead anywhere. The variable is an array parameter, or else a local.
    const Variable* variable = nullptr;
    const Global* global = nullptr;
    // In elements.
    Integer offset;
    // It may not be moved along the array, since it points to a field.
    bool is_inside_element = false;

    bool has_same_root(const Pointer& other) const { return variable == other.variable && global == other.global; }
    bool is_local() const { return variable && !variable->is_array; }
};

struct Value {
    Integer integer;
    const Condition* condition = nullptr;
    Pointer pointer;
    // Of a part of a struct that is a parameter.
    std::optional<IntegerArgument> argument;
};

struct Access {
    Pointer pointer;
    bool reads = false;
    bool writes = false;
    // The operation, if it is atomic.
    const Expr* atomic = nullptr;
    const Context* context = nullptr;
    const Block* block = nullptr;
    std::size_t statement = 0;
    // The pointer went where it is not followed, so the access may be to any element, and at any later time.
    bool escapes = false;

    // It is atomic, and its result is dropped.
    bool is_blind() const {
        return atomic && statement < block->statements.size() &&
               block->statements[statement].kind == StatementKind::Evaluate &&
               block->statements[statement].value == atomic;
    }
};

class Ranges {
public:
    // Null if the kernel is too large, has a loop with several ways in, or may reach its arrays in other ways.
    static std::unique_ptr<Ranges> of(const Function& kernel, Plan& plan);

    Integers integers;
    LaunchMaths& maths = integers.maths;
    Bounds& bounds = integers.bounds;
    const Dominators dominators;
    const Loops loops;
    std::vector<Access> accesses;

    const Value& value_of(const Expr& node) const { return *nodes_.at(&node).first; }
    const Context* context_of(const Expr& node) const { return nodes_.at(&node).second; }
    const Context* context_after(const Block* block) const { return states_[block->id].context; }
    // Of such as ThreadIdxX or WorkX.
    const Integer& index(Intrinsic which) const { return indices_.at(which); }
    // All the elements of the array that is this parameter.
    Formula length_of(std::uint32_t parameter);
    // It counts from 0.
    Symbol round_of(const Block* header) const { return rounds_.at(header); }
    // What each round adds to a variable, if that is the same for all.
    std::optional<Polynomial> step_of(const Block* header, const Variable* variable) const;

private:
    struct State {
        // Of the variables that are assigned more than once.
        std::unordered_map<const Variable*, const Value*> values;
        const Context* context = nullptr;
    };
    // A step, or none for a variable that each round divides.
    using Steps = std::map<std::pair<const Block*, const Variable*>, std::optional<Polynomial>>;

    Ranges(const Function& kernel, Plan& plan, Steps steps);

    void add_indices(const Plan& plan);
    void add_parameters(const Plan& plan);
    State enter(const Block* block);
    const Value* join(const Type* type, const std::vector<std::pair<const Value*, const Context*>>& choices);
    void enter_loop(const Block* header, State& state);
    const Context* context_on_edge(const Block* from, const Block* to);
    void run(const Block* block);
    void limit_rounds(const Block* block);
    Steps find_steps();

    // In ranges_values.cpp.
    const Value* keep(Value value) { return &values_.emplace_back(std::move(value)); }
    const Value* keep(Condition condition) {
        return keep(Value{.condition = &conditions_.emplace_back(std::move(condition))});
    }
    const Value* any(const Type* type);
    const Value* argument(const Type* type, IntegerArgument place);
    const Value* visit(const Expr& node);
    const Value* compute(const Expr& node, std::span<const Value* const> operands);
    const Value* compute_intrinsic(const Expr& node, std::span<const Value* const> operands);
    const Value* compute_pointer(const Expr& node, std::span<const Value* const> operands);
    Pointer moved(Pointer pointer, const Integer& elements);
    void touch(const Pointer& pointer, bool reads, bool writes, const Expr* atomic = nullptr);
    void lose(const Value& value);

    const Function& kernel_;
    const Steps steps_;
    const std::vector<IntegerArgument> arguments_;
    const std::vector<std::uint32_t> assignments_;
    std::deque<Value> values_;
    std::deque<Condition> conditions_;
    std::map<Intrinsic, Integer> indices_;
    // By id, of the variables that are assigned once.
    std::vector<const Value*> only_values_;
    // By id, at each block's end.
    std::vector<State> states_;
    std::unordered_map<const Block*, Symbol> rounds_;
    std::unordered_map<const Block*, State> round_starts_;
    std::unordered_map<const Expr*, std::pair<const Value*, const Context*>> nodes_;
    // Where the walk is.
    State state_;
    const Block* block_ = nullptr;
    std::size_t statement_ = 0;
};

} // namespace cudafy::ir
