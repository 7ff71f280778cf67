#include "import/stack_join.h"

#include "clr/source_names.h"

#include <algorithm>

namespace cudafy::import {
namespace {

bool same(const Value& left, const Value& right) {
    return left.kind == right.kind && left.type == right.type && left.method == right.method &&
           left.field == right.field && left.cell == right.cell && left.items == right.items &&
           left.pieces == right.pieces && (!left.expr || same_tree(*left.expr, *right.expr));
}

// What IL's stack makes of a type.
const ir::Type* widened(const ir::Type* type) {
    return type->is_integral() ? ir::integer_type(std::max(type->size, 4U), true) : type;
}

// Virtual calls and type tests trust the class of a reference. Null unless all the values are references.
const ir::Type* common_reference(Writer& writer, const Values& values, bool more_may_come) {
    Context& context = writer.context;
    const ir::Type* common = nullptr;
    for (const Value& value : values) {
        if (value.kind == Value::Kind::Null) {
            continue;
        }
        const ir::Type* type = value.kind == Value::Kind::Boxed ? writer.object_type()
                               : value.is_runtime()             ? value.expr->type
                                                                : nullptr;
        const ClrType* own = type ? context.layouts.class_of(type) : nullptr;
        if (!type || !(context.layouts.is_object_reference(type) || writer.is_wide(type)) ||
            (own && is_closure(*own))) {
            return nullptr;
        }
        const ClrType* known = common ? context.layouts.class_of(common) : own;
        const ir::Type* both = (!common || common == type) && !(own && more_may_come) ? type : writer.object_type();
        for (const ClrType* base : own&& known && !more_may_come ? context.types.ancestry(known) : TypeList()) {
            if (context.layouts.has_instances(base) && context.types.is_assignable(own, base)) {
                both = writer.lower(base);
                break;
            }
        }
        common = both;
    }
    return common;
}

// The most exact type that holds all the values; null if one exists only while translating.
const ir::Type* joined_type(Writer& writer, const Values& values, bool more_may_come) {
    if (const ir::Type* reference = common_reference(writer, values, more_may_come)) {
        return reference;
    }
    ir::Builder& build = writer.build;
    const ir::Type* exact = nullptr;
    const ir::Type* wide = nullptr;
    bool differ = more_may_come;
    for (const Value& value : values) {
        if (value.kind == Value::Kind::Null) {
            continue;
        }
        if (!value.is_runtime()) {
            return nullptr;
        }
        const ir::Type* type = value.expr->type;
        if (!wide || (!wide->is_pointer() && (type->is_pointer() || type->size > wide->size))) {
            wide = widened(type);
        }
        if (!value.is_constant()) {
            differ |= exact && exact != type;
            exact = type;
        }
    }
    if (!exact && wide == ir::int_type()) {
        exact = ir::bool_type();
    }
    const bool fits = exact && !differ && exact->is_integral() && widened(exact) == wide &&
                      std::ranges::all_of(values, [&](const Value& value) {
                          return !value.is_constant() || exact->size >= 4 ||
                                 build.constant(exact, value.expr->bits)->bits == value.expr->bits;
                      });
    return fits ? exact : wide;
}

} // namespace

void StackJoin::add(Writer& writer, ir::Block* edge, Values stack) {
    arrivals_.push_back({edge, std::move(stack), writer.location});
    if (is_closed_) {
        assign(writer, arrivals_.back());
    }
}

Values StackJoin::close(Writer& writer, bool more_may_come) {
    is_closed_ = true;
    joined_ = arrivals_.empty() ? Values() : arrivals_.front().stack;
    variables_.resize(joined_.size());
    for (std::size_t i = 0; i < joined_.size(); ++i) {
        Values values;
        for (const Arrival& arrival : arrivals_) {
            values.push_back(arrival.stack[i]);
        }
        const bool all_same = std::ranges::all_of(values, [&](const Value& value) { return same(value, values[0]); });
        const ir::Type* type = all_same && !more_may_come ? nullptr : joined_type(writer, values, more_may_come);
        if (type) {
            variables_[i] = writer.new_variable(type);
            joined_[i] = writer.hold(writer.build.get(variables_[i]));
            const auto known =
                std::ranges::find_if(values, [](const Value& value) { return value.declared != nullptr; });
            const bool agree = known != values.end() && std::ranges::all_of(values, [&](const Value& value) {
                                   return value.kind == Value::Kind::Null || value.declared == known->declared;
                               });
            joined_[i].declared = agree ? known->declared : nullptr;
        } else if (!all_same) {
            joined_[i] = {Value::Kind::Poison};
        }
    }
    for (const Arrival& arrival : arrivals_) {
        assign(writer, arrival);
    }
    return joined_;
}

void StackJoin::assign(Writer& writer, const Arrival& arrival) {
    ir::Block* current = std::exchange(writer.block, arrival.edge);
    const ir::Location location = std::exchange(writer.location, arrival.location);
    for (std::size_t i = 0; i < joined_.size(); ++i) {
        const Value& value = arrival.stack[i];
        try {
            if (variables_[i]) {
                writer.assign(variables_[i], writer.read_as(value, variables_[i]->type));
            } else if (!same(value, joined_[i]) && !(value.is_runtime() && joined_[i].kind == Value::Kind::Poison)) {
                refuse_use(value);
            }
        } catch (const Refusal& refusal) {
            writer.add(refusal);
            if (variables_[i]) {
                writer.assign(variables_[i], writer.build.make(ir::Op::Unknown, variables_[i]->type, {}));
            }
        }
    }
    writer.block = current;
    writer.location = location;
}

} // namespace cudafy::import
