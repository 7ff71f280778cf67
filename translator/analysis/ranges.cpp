// The walk over the blocks. A first one finds how loops change their variables, and a second makes use of that.
#include "analysis/ranges.h"

#include "analysis/liveness.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

constexpr std::size_t most_nodes = 8000;
constexpr std::size_t most_blocks = 400;

void add_integers(const Type* type, IntegerArgument place, std::vector<IntegerArgument>& found) {
    if (type->is_integral() && found.size() < most_inputs - first_argument_input) {
        found.push_back({place.parameter, place.offset, type->size, type->is_signed()});
    }
    for (const Field& field : type->fields) {
        if (field.count == 0 && !type->has_overlap) {
            add_integers(field.type, {place.parameter, place.offset + field.offset}, found);
        }
    }
}

bool can_follow(const Function& kernel) {
    if (kernel.blocks.size() > most_blocks) {
        return false;
    }
    std::size_t nodes = 0;
    for_each_node(kernel, [&](const Expr&) { ++nodes; });
    const Dominators dominators(kernel);
    const auto is_reducible = [&](const Block* block) {
        return std::ranges::all_of(block->exit.targets, [&](const Block* target) {
            return target->id > block->id || dominators.dominates(target, block);
        });
    };
    const auto is_refused = [](const Block* block) {
        return std::ranges::any_of(block->statements,
                                   [](const Statement& statement) { return statement.kind > StatementKind::Evaluate; });
    };
    return nodes <= most_nodes && !kernel.accesses->has_foreign_code && !kernel.accesses->makes_pointers &&
           std::ranges::all_of(kernel.blocks, is_reducible) && std::ranges::none_of(kernel.blocks, is_refused);
}

} // namespace

std::vector<IntegerArgument> integer_arguments(const Function& kernel) {
    std::vector<IntegerArgument> found;
    for (std::uint32_t index = 0; index < kernel.parameters.size(); ++index) {
        add_integers(kernel.parameters[index]->type, {index}, found);
    }
    return found;
}

std::unique_ptr<Ranges> Ranges::of(const Function& kernel, Plan& plan) {
    if (!can_follow(kernel)) {
        return nullptr;
    }
    std::unique_ptr<Ranges> first(new Ranges(kernel, plan, {}));
    Steps steps = first->find_steps();
    return steps.empty() ? std::move(first) : std::unique_ptr<Ranges>(new Ranges(kernel, plan, std::move(steps)));
}

Ranges::Ranges(const Function& kernel, Plan& plan, Steps steps)
    : integers(plan.maths), dominators(kernel), loops(kernel, dominators), kernel_(kernel), steps_(std::move(steps)),
      arguments_(integer_arguments(kernel)), assignments_(count_assignments(kernel)),
      only_values_(kernel.variables.size()), states_(kernel.blocks.size()) {
    add_indices(plan);
    for (const Block* block : kernel.blocks) {
        block_ = block;
        statement_ = 0;
        block->id == 0 ? add_parameters(plan) : void(state_ = enter(block));
        run(block);
    }
}

void Ranges::add_indices(const Plan& plan) {
    const auto add = [&](Intrinsic first, std::uint32_t axis, Formula count) {
        Integer& index = indices_[static_cast<Intrinsic>(static_cast<std::uint32_t>(first) + axis)];
        index = {maths.constant_of(count) == 1 ? Polynomial() : Polynomial(bounds.new_symbol()), int_type()};
        bounds.add({index.value});
        bounds.add({Polynomial(count, maths) - 1 - index.value});
    };
    for (std::uint32_t axis = 3; axis-- > 0;) {
        add(Intrinsic::BlockIdxX, axis, maths.grid(axis));
        add(Intrinsic::ThreadIdxX, axis, maths.block(axis));
        if (axis < plan.work.size() && plan.work[axis] != Formula::Zero) {
            add(Intrinsic::WorkX, axis, plan.work[axis]);
        }
    }
}

void Ranges::add_parameters(const Plan& plan) {
    const std::size_t own = kernel_.parameters.size() - plan.arguments.size();
    for (std::uint32_t index = 0; index < kernel_.parameters.size(); ++index) {
        const Variable* parameter = kernel_.parameters[index];
        const Value* value = index >= own ? keep(Value{{Polynomial(plan.arguments[index - own], maths), int_type()}})
                             : parameter->is_array ? keep(Value{.pointer = {parameter, nullptr, {0, long_type()}}})
                                                   : argument(parameter->type, {index});
        (assignments_[parameter->id] == 1 ? only_values_[parameter->id] : state_.values[parameter]) = value;
        if (parameter->is_in_memory) {
            lose(*value);
        }
    }
}

const Context* Ranges::context_on_edge(const Block* from, const Block* to) {
    const Exit& exit = from->exit;
    if (exit.kind != ExitKind::Branch || exit.targets[0] == exit.targets[1]) {
        return context_after(from);
    }
    return integers.assume(*value_of(*exit.value).condition, to == exit.targets[0], context_after(from));
}

Ranges::State Ranges::enter(const Block* block) {
    std::vector<std::pair<const State*, const Context*>> ways;
    for (const Block* from : block->predecessors) {
        if (from->id < block->id) {
            ways.emplace_back(&states_[from->id], context_on_edge(from, block));
        }
    }
    State state{.context = ways[0].second};
    for (const auto& way : ways) {
        state.context = Bounds::shared_by(state.context, way.second);
    }
    // In the variables' order, so that the result does not depend on their addresses.
    std::vector<const Variable*> variables;
    for (const auto& [variable, value] : ways[0].first->values) {
        variables.push_back(variable);
    }
    std::ranges::sort(variables, {}, &Variable::id);
    for (const Variable* variable : variables) {
        std::vector<std::pair<const Value*, const Context*>> choices;
        for (const auto& [before, context] : ways) {
            if (const auto found = before->values.find(variable); found != before->values.end()) {
                choices.emplace_back(found->second, context);
            }
        }
        if (choices.size() == ways.size()) {
            state.values[variable] = join(variable->type, choices);
        }
    }
    if (loops.is_header(block)) {
        enter_loop(block, state);
    }
    return state;
}

const Value* Ranges::join(const Type* type, const std::vector<std::pair<const Value*, const Context*>>& choices) {
    if (std::ranges::all_of(choices, [&](const auto& choice) { return choice.first == choices[0].first; })) {
        return choices[0].first;
    }
    Condition either{Op::Select};
    std::vector<std::pair<Integer, const Context*>> numbers;
    for (const auto& [value, context] : choices) {
        either.parts.emplace_back(value->condition, context);
        numbers.emplace_back(value->integer, context);
        lose(*value);
    }
    return type->is_bool()      ? keep(std::move(either))
           : type->is_integer() ? keep(Value{integers.one_of(numbers)})
                                : any(type);
}

void Ranges::enter_loop(const Block* header, State& state) {
    std::vector<const Variable*> changed;
    for (const Block* block : loops.blocks(kernel_, header)) {
        for (const Statement& statement : block->statements) {
            if (state.values.contains(statement.variable) && std::ranges::count(changed, statement.variable) == 0) {
                changed.push_back(statement.variable);
            }
        }
    }
    const Polynomial round(rounds_[header] = bounds.new_symbol());
    bounds.add({round});
    for (const Variable* variable : changed) {
        const Value*& value = state.values[variable];
        const Integer first = value->integer;
        const auto step = steps_.find({header, variable});
        lose(*value);
        if (step != steps_.end() && step->second && !(first.value + *step->second * round).is_lost()) {
            value = keep(Value{{first.value + *step->second * round, first.type, first.validity}});
            continue;
        }
        value = any(variable->type);
        if (step != steps_.end() && !step->second) {
            Deferred* is_natural = integers.provided([=, this, context = state.context] {
                return maths.both(integers.is_exact(first, context), bounds.is_not_negative(first.value, context));
            });
            bounds.add({value->integer.value, is_natural});
            bounds.add({first.value - value->integer.value, is_natural});
        }
    }
    round_starts_[header] = state;
}

void Ranges::run(const Block* block) {
    for (const Statement& statement : block->statements) {
        const Value* value = visit(*statement.value);
        const Variable* variable = statement.variable;
        if (statement.address) {
            touch(visit(*statement.address)->pointer, is_compound(*statement.value), true);
            lose(*value);
        } else if (variable && variable->is_in_memory) {
            touch({variable}, false, true);
            lose(*value);
        } else if (variable) {
            (assignments_[variable->id] == 1 ? only_values_[variable->id] : state_.values[variable]) = value;
        }
        ++statement_;
    }
    if (block->exit.value) {
        visit(*block->exit.value);
    }
    states_[block->id] = state_;
    limit_rounds(block);
    // The next round does not know what this one has left in a variable.
    for (const Block* header : block->exit.targets) {
        for (const auto& [variable, value] : header->id <= block->id ? round_starts_[header].values : State().values) {
            if (value != state_.values[variable]) {
                lose(*state_.values[variable]);
            }
        }
    }
}

void Ranges::limit_rounds(const Block* block) {
    const Block* header = loops.innermost(block);
    const Block* latch = header ? loops.latch(header) : nullptr;
    const Exit& exit = block->exit;
    if (latch && exit.kind == ExitKind::Branch && dominators.dominates(block, latch) &&
        loops.contains(header, exit.targets[0]) != loops.contains(header, exit.targets[1])) {
        integers.limit_rounds(rounds_[header], *value_of(*exit.value).condition,
                              loops.contains(header, exit.targets[0]), round_starts_[header].context);
    }
}

Ranges::Steps Ranges::find_steps() {
    Steps steps;
    for (const auto& [header, start] : round_starts_) {
        const Block* latch = loops.latch(header);
        for (const auto& [variable, before] : latch ? start.values : State().values) {
            const Value* after = states_[latch->id].values.at(variable);
            if (!variable->type->is_integer() || after == before || after->integer.validity) {
                continue;
            }
            const auto halves = [&, before = before](const Division& division) {
                return !division.is_remainder && division.divisor.constant() > 0 && variable->type == division.type &&
                       division.dividend == before->integer.value &&
                       Polynomial(division.result) == after->integer.value;
            };
            if (const Polynomial step = after->integer.value - before->integer.value; step.is_uniform()) {
                steps[{header, variable}] = step;
            } else if (std::ranges::any_of(integers.divisions, halves)) {
                steps[{header, variable}] = std::nullopt;
            }
        }
    }
    return steps;
}

Formula Ranges::length_of(std::uint32_t parameter) {
    Formula length = never;
    for (std::uint32_t next = parameter + 1; next < kernel_.parameters.size() && kernel_.parameters[next]->is_length;
         ++next) {
        const Formula side = argument(int_type(), {next})->integer.value.formula(maths);
        length = next == parameter + 1 ? side : maths.multiply(length, side);
    }
    return length;
}

std::optional<Polynomial> Ranges::step_of(const Block* header, const Variable* variable) const {
    const auto found = steps_.find({header, variable});
    return found != steps_.end() ? found->second : std::nullopt;
}

} // namespace cudafy::ir
