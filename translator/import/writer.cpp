#include "import/writer.h"

#include "clr/source_names.h"
#include "import/boxes.h"
#include "import/memory.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;

// Temporaries are assigned once, so whatever is computed from them alone stays the same.
bool is_stable(const Expr& expr, int depth = 0) {
    constexpr int max_depth = 6;
    switch (expr.op) {
    case Op::Constant:
    case Op::Text:
    case Op::FunctionId:
    case Op::AddressOf:
    case Op::GlobalAddress: return true;
    case Op::Get: return !expr.variable->is_in_memory;
    case Op::Intrinsic: return expr.does(ir::Action::Locate);
    case Op::Convert:
        if (!expr.type->is_integer()) {
            return false;
        }
        [[fallthrough]];
    case Op::BitCast:
    case Op::FieldAddress:
    case Op::Member:
    case Op::MakeStruct:
        return depth < max_depth &&
               std::ranges::all_of(expr.operands, [&](const Expr* operand) { return is_stable(*operand, depth + 1); });
    default: return false;
    }
}

Expr* function_pointer(Writer& writer, const Method& target) {
    if (target.signature.has_this) {
        refuse(Problem::UnsupportedInstruction, "A pointer to the instance method '{}' cannot be used on a device",
               display_name(target));
    }
    return writer.build.convert(ir::long_type(), writer.build.function_id(writer.context.thunk_for(
                                                     target, false, writer.assembly, writer.location)));
}

} // namespace

bool Value::has_text() const {
    return kind == Kind::Text || (is_runtime() && items && std::ranges::count(*items, Kind::Text, &Value::kind) != 0);
}

const std::u16string* Value::literal() const {
    const bool is_literal =
        is_runtime() && expr->op == Op::MakeStruct && expr->type->is_array() && expr->operands[0]->op == Op::Text;
    return is_literal ? expr->operands[0]->text : nullptr;
}

void refuse_use(const Value& value) {
    if (value.has_text() || value.kind == Value::Kind::Builder) {
        refuse(Problem::HeapObject, "A string that a kernel puts together can only be printed at once");
    }
    switch (value.kind) {
    case Value::Kind::Poison:
        throw Refusal{Problem::UnsupportedType, "This uses a value that a device cannot hold", true};
    case Value::Kind::Boxed:
        refuse(Problem::Boxing, "A boxed '{}' cannot be used in this way on a device", display_name(*value.type));
    case Value::Kind::Item:
    case Value::Kind::Objects: refuse(Problem::HeapObject, "This list of objects can only be passed on or printed");
    case Value::Kind::TypeHandle:
    case Value::Kind::FieldHandle: refuse(Problem::Reflection, "Reflection cannot run on a device");
    case Value::Kind::MethodHandle:
        refuse(Problem::UnsupportedInstruction, "A function pointer cannot be used on a device");
    default: invalid_il("a value is of the wrong type");
    }
}

ir::Variable* Writer::new_variable(const ir::Type* type, std::string name) {
    if (type->is_void()) {
        invalid_il("a value has no type");
    }
    return context.program.new_variable(function, type, std::move(name));
}

ir::Variable* Writer::new_instance(const ClrType* type, Expr* contents) {
    ir::Variable* instance = new_variable(contents->type, "object");
    instance->class_id = ir::type_id(type->name);
    assign(instance, contents, ir::Zeroing::Fresh);
    return instance;
}

Value Writer::hold(Expr* expr) {
    if (expr->type->is_void()) {
        add({.value = expr});
        return {Value::Kind::Erased};
    }
    if (!is_stable(*expr)) {
        // While a method is imported, is_in_memory is false just for the variables that never change.
        ir::Variable* temporary = new_variable(expr->type);
        temporary->is_in_memory = false;
        assign(temporary, expr);
        expr = build.get(temporary);
    }
    return {Value::Kind::Runtime, expr};
}

Expr* Writer::read(const Value& value) {
    if (!value.is_runtime() || value.has_text()) {
        refuse_use(value);
    }
    return build.clone(value.expr);
}

Expr* Writer::read_as(const Value& value, const ir::Type* type) {
    if (value.kind == Value::Kind::Null) {
        return build.zero(type);
    }
    if (type == object_type() &&
        (value.kind == Value::Kind::Boxed || (value.is_runtime() && is_wide(value.expr->type)))) {
        return reference_to_box(*this, value);
    }
    if (value.kind == Value::Kind::TypeHandle && type->kind == ir::TypeKind::UInt32) {
        return build.constant(type, ir::type_id(value.type->name));
    }
    if (value.kind == Value::Kind::Objects && type->rank == 1 && type->element == object_type()) {
        return read(array_of_items(*this, value));
    }
    if (value.kind == Value::Kind::MethodHandle && type == ir::long_type()) {
        return function_pointer(*this, *value.method);
    }
    Expr* expr = read(value);
    const ir::Type* from = expr->type;
    if (from == type) {
        return expr;
    }
    if (const auto function = context.fsharp_functions.find(from);
        function != context.fsharp_functions.end() && type == context.program.types.delegate()) {
        return read(delegate_to(context.fsharp_invoke(function->second), value));
    }
    if (from->is_array() && from->rank == type->rank && context.layouts.is_object_reference(from->element) &&
        context.layouts.is_object_reference(type->element)) {
        context.observations[&function].widened_arrays.insert(type);
        std::vector<Expr*> parts;
        for (const ir::Field& part : type->fields) {
            Expr* own = build.member(build.clone(expr), part.index);
            parts.push_back(part.index == 0 ? build.bit_cast(part.type, own) : own);
        }
        return build.array(type, parts);
    }
    if (from->is_array() && type->is_array()) {
        refuse(Problem::UnsupportedType,
               "An array of strings, arrays or delegates cannot be taken as one of objects on a device");
    }
    if (type == object_type() && !from->is_pointer()) {
        refuse(Problem::UnsupportedType, "This value cannot be held as an object on a device");
    }
    if (from->is_float() && type->is_float()) {
        return build.convert(type, expr);
    }
    if (from->is_pointer() && (type->is_pointer() || type->is_integer())) {
        return type->is_pointer() ? build.bit_cast(type, expr)
                                  : build.convert(type, build.bit_cast(ir::long_type(), expr));
    }
    if (!from->is_integral() || !(type->is_integral() || type->is_pointer())) {
        refuse_use(value);
    }
    if (type->size == 8 && from->size < 8) {
        expr = build.convert(ir::int_type(), expr);
    }
    return type->is_pointer() ? build.bit_cast(type, build.convert(ir::long_type(), expr)) : build.convert(type, expr);
}

Expr* Writer::read_pointer(const Value& value, const ir::Type* target) {
    return read_as(value, context.program.types.pointer_to(target));
}

Expr* Writer::read_object(const Value& value) {
    return read_as(value, object_type());
}

Expr* Writer::read_array(const Value& value) {
    Expr* array = read(value);
    if (!array->type->is_array()) {
        refuse_use(value);
    }
    return array;
}

Expr* Writer::copy_to_memory(const Value& value) {
    ir::Variable* copy = new_variable(value.expr->type);
    assign(copy, build.clone(value.expr));
    return build.address_of(copy);
}

void Writer::append_argument(std::vector<Expr*>& arguments, const Value& value, const ir::Type* type) {
    if (type->is_array()) {
        const Expr* array = read_as(value, type);
        for (const ir::Field& part : type->fields) {
            arguments.push_back(build.member(build.clone(array), part));
        }
    } else if (!type->is_void()) {
        arguments.push_back(read_as(value, type));
    }
}

Value Writer::delegate_to(const Method& target, const Value& object, bool binds_first) {
    Expr* id = build.function_id(context.thunk_for(target, binds_first, assembly, location));
    return hold(
        build.make(Op::MakeStruct, context.program.types.delegate(), {id, read_pointer(object, ir::void_type())}));
}

void Writer::add(ir::Statement statement) {
    statement.location = location;
    block->statements.push_back(statement);
}

void Writer::add(const Refusal& refusal) {
    add({.kind = ir::StatementKind::Refuse, .refusal = context.program.keep(refusal)});
}

void Writer::assign(ir::Variable* variable, Expr* value, ir::Zeroing zeroing) {
    add(ir::assignment(variable, value, location, zeroing));
}

void Writer::store(Expr* address, Expr* value) {
    add({.kind = ir::StatementKind::Store, .address = address, .value = value});
}

void Writer::finish(ir::Exit exit) {
    exit.location = location;
    block->exit = std::move(exit);
    block = nullptr;
}

ir::Site Writer::site(const ClrType* exception) const {
    add_once(context.observations[&function].thrown, exception);
    return {.exception = exception->name, .location = location, .method = function.display_name};
}

Expr* Writer::intrinsic(ir::Intrinsic which, const ir::Type* type, std::initializer_list<Expr*> arguments,
                        std::optional<ir::Site> site) {
    if (!ir::fits_signature(which, type, {arguments.begin(), arguments.size()})) {
        invalid_il("an operand has the wrong type");
    }
    return build.intrinsic(which, type, arguments, site ? context.program.keep(std::move(*site)) : nullptr);
}

void Writer::require(Expr* condition, ir::Site site) {
    if (!condition->is_constant(1)) {
        const ir::Intrinsic test = site.only_with_checks ? ir::Intrinsic::Check : ir::Intrinsic::Require;
        hold(intrinsic(test, ir::void_type(), {condition}, std::move(site)));
    }
}

} // namespace cudafy::import
