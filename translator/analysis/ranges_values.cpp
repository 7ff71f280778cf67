// What each operation gives, and what it touches.
#include "analysis/ranges.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

// The plain operation that gives the same, wherever a checked one gives anything.
std::optional<Op> unchecked(Intrinsic intrinsic) {
    switch (intrinsic) {
    case Intrinsic::CheckedAdd: return Op::Add;
    case Intrinsic::CheckedSubtract: return Op::Subtract;
    case Intrinsic::CheckedMultiply: return Op::Multiply;
    case Intrinsic::CheckedDivide: return Op::Divide;
    case Intrinsic::CheckedRemainder: return Op::Remainder;
    default: return std::nullopt;
    }
}

} // namespace

const Value* Ranges::any(const Type* type) {
    return type->is_bool() ? keep(Condition{}) : keep(Value{type->is_integer() ? integers.any(type) : Integer()});
}

const Value* Ranges::argument(const Type* type, IntegerArgument place) {
    if (type->is_struct()) {
        return keep(Value{.argument = place});
    }
    const auto found =
        std::ranges::find(arguments_, IntegerArgument{place.parameter, place.offset, type->size, type->is_signed()});
    if (!type->is_integral() || found == arguments_.end()) {
        return any(type);
    }
    const std::int64_t most =
        type->size == 8 ? INT64_MAX : (std::int64_t{1} << (8 * type->size - (type->is_signed() ? 1 : 0))) - 1;
    const std::int64_t least =
        !type->is_signed() || kernel_.parameters[place.parameter]->is_length ? 0 : std::max(-most - 1, -INT64_MAX);
    const auto index = static_cast<std::uint32_t>(first_argument_input + (found - arguments_.begin()));
    const Polynomial value(maths.input(index, least, most), maths);
    return type->is_bool() ? keep(Condition{Op::NotEqual, {value, int_type()}, {0, int_type()}})
                           : keep(Value{{value, type}});
}

void Ranges::touch(const Pointer& pointer, bool reads, bool writes, const Expr* atomic) {
    accesses.push_back({pointer, reads, writes, atomic, state_.context, block_, statement_});
}

void Ranges::lose(const Value& value) {
    const Pointer& pointer = value.pointer;
    if (!pointer.variable && !pointer.global) {
        return;
    }
    const auto parameter = std::ranges::find(kernel_.parameters, pointer.variable) - kernel_.parameters.begin();
    const bool is_written = pointer.global
                                ? pointer.global->storage == Storage::Shared
                                : pointer.is_local() || kernel_.accesses->written.contains(place::target_of(parameter));
    touch({pointer.variable, pointer.global}, true, is_written);
    accesses.back().escapes = true;
}

const Value* Ranges::visit(const Expr& node) {
    std::vector<const Value*> operands;
    for (const Expr* operand : node.operands) {
        operands.push_back(visit(*operand));
    }
    const Value* value = node.op == Op::Intrinsic ? compute_intrinsic(node, operands) : compute(node, operands);
    nodes_[&node] = {value, state_.context};
    return value;
}

const Value* Ranges::compute(const Expr& node, std::span<const Value* const> operands) {
    const Type* type = node.type;
    const Context* context = state_.context;
    const bool is_of_integers = !operands.empty() && node.operands[0]->type->is_integer();
    if (is_comparison(node.op)) {
        return is_of_integers ? keep(Condition{node.op, operands[0]->integer, operands[1]->integer}) : any(type);
    }
    if (is_binary(node.op) && is_of_integers) {
        return keep(Value{integers.operate(node.op, operands[0]->integer, operands[1]->integer, context)});
    }
    switch (node.op) {
    case Op::Constant:
        return type->is_bool()      ? keep(Condition{.op = Op::Constant, .constant = node.bits != 0})
               : type->is_integer() ? keep(Value{{node.bits, type}})
                                    : any(type);
    case Op::Get: {
        const Variable* variable = node.variable;
        if (variable->is_in_memory) {
            touch({variable}, true, false);
            return any(type);
        }
        const auto found = state_.values.find(variable);
        const Value* value = found != state_.values.end() ? found->second : only_values_[variable->id];
        return value ? value : any(type);
    }
    case Op::Member: {
        const std::optional<IntegerArgument>& whole = operands[0]->argument;
        return whole ? argument(type, {whole->parameter, whole->offset + node.field->offset}) : any(type);
    }
    case Op::Load: touch(operands[0]->pointer, true, false); return any(type);
    case Op::Not: return keep(Condition{.op = Op::Not, .parts = {{operands[0]->condition, context}}});
    case Op::And:
    case Op::AndAlso:
    case Op::Or:
    case Op::OrElse:
        return keep(Condition{.op = node.op == Op::And || node.op == Op::AndAlso ? Op::And : Op::Or,
                              .parts = {{operands[0]->condition, context}, {operands[1]->condition, context}}});
    case Op::Negate:
        return is_of_integers ? keep(Value{integers.operate(Op::Subtract, {0, type}, operands[0]->integer, context)})
                              : any(type);
    case Op::Convert:
        return is_of_integers && type->is_integer() ? keep(Value{integers.convert(operands[0]->integer, type, context)})
                                                    : any(type);
    default: return compute_pointer(node, operands);
    }
}

Pointer Ranges::moved(Pointer pointer, const Integer& elements) {
    const Context* context = state_.context;
    pointer.offset = {pointer.is_inside_element ? Polynomial::lost() : pointer.offset.value + elements.value,
                      long_type(), integers.provided([=, this, before = pointer.offset.validity] {
                          return maths.both(bounds.get(before), integers.is_exact(elements, context));
                      })};
    return pointer;
}

const Value* Ranges::compute_pointer(const Expr& node, std::span<const Value* const> operands) {
    Pointer pointer = operands.empty() ? Pointer{.offset = {0, long_type()}} : operands[0]->pointer;
    switch (node.op) {
    case Op::AddressOf: pointer.variable = node.variable; break;
    case Op::GlobalAddress: pointer.global = node.global; break;
    case Op::FieldAddress: pointer.is_inside_element = true; break;
    case Op::Offset: pointer = moved(pointer, operands[1]->integer); break;
    case Op::Element: {
        const std::size_t rank = operands.size() / 2;
        Integer flat = operands[1]->integer;
        for (std::size_t axis = 2; axis <= rank; ++axis) {
            flat = integers.operate(Op::Multiply, flat, operands[rank + axis]->integer, state_.context);
            flat = integers.operate(Op::Add, flat, operands[axis]->integer, state_.context);
        }
        const auto has_its_type = [&](const Value* operand) { return operand->integer.type == int_type(); };
        pointer = moved(pointer, rank == 1 || std::ranges::all_of(operands.subspan(1), has_its_type)
                                     ? flat
                                     : integers.any(long_type()));
        break;
    }
    default:
        for (const Value* operand : operands) {
            lose(*operand);
        }
        return any(node.type);
    }
    return keep(Value{.pointer = std::move(pointer)});
}

const Value* Ranges::compute_intrinsic(const Expr& node, std::span<const Value* const> operands) {
    const Context* context = state_.context;
    const auto axis = [&](Intrinsic first) {
        return static_cast<std::uint32_t>(node.intrinsic) - static_cast<std::uint32_t>(first);
    };
    if (node.does(Action::Locate)) {
        const auto found = indices_.find(node.intrinsic);
        return keep(Value{found != indices_.end()
                              ? found->second
                              : Integer{{axis(Intrinsic::BlockDimX) < 3 ? maths.block(axis(Intrinsic::BlockDimX))
                                                                        : maths.grid(axis(Intrinsic::GridDimX)),
                                         maths},
                                        int_type()}});
    }
    if (const std::optional<Op> op = unchecked(node.intrinsic)) {
        return keep(Value{integers.operate(*op, operands[0]->integer, operands[1]->integer, context)});
    }
    if (node.does(Action::Atomic)) {
        touch(operands[0]->pointer, true, true, &node);
        operands = operands.subspan(1);
    }
    switch (node.intrinsic) {
    case Intrinsic::AssumeAligned: return any(node.type);
    case Intrinsic::Min:
    case Intrinsic::Max:
        return keep(
            Value{integers.extreme(node.is(Intrinsic::Min), operands[0]->integer, operands[1]->integer, context)});
    case Intrinsic::CheckedConvert:
        return node.operands[0]->type->is_integer()
                   ? keep(Value{integers.convert(operands[0]->integer, node.type, context)})
                   : any(node.type);
    case Intrinsic::Within: {
        const Integer index = integers.any(int_type());
        const auto exact = [&](const Integer& end) {
            return integers.provided([=, this] { return integers.is_exact(end, context); });
        };
        bounds.add({index.value - operands[1]->integer.value, exact(operands[1]->integer)});
        bounds.add({operands[2]->integer.value - 1 - index.value, exact(operands[2]->integer)});
        return keep(Value{index});
    }
    default:
        for (const Value* operand : operands) {
            lose(*operand);
        }
        return any(node.type);
    }
}

} // namespace cudafy::ir
