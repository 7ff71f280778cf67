#include "import/delegates.h"

#include "clr/source_names.h"
#include "import/virtual_calls.h"

#include <algorithm>

namespace cudafy::import {

using ir::Expr;
using ir::Op;

namespace {

// A string or an array is not held as an object is, though .NET lets a method with one stand for the other.
void require_same_form(Context& context, const ClrType* type, const Method& target) {
    const Method* invoke = type->category == Category::Delegate ? invoke_of(context, type) : nullptr;
    if (!invoke) {
        return;
    }
    const auto agree = [&](const ClrType* one, const ClrType* other) {
        return context.delegate_type(one) == context.delegate_type(other);
    };
    const TypeList& given = invoke->signature.parameters;
    const TypeList& taken = target.signature.parameters;
    if (!agree(invoke->signature.result, target.signature.result) ||
        (given.size() <= taken.size() && !std::equal(given.rbegin(), given.rend(), taken.rbegin(), agree))) {
        refuse(Problem::UnsupportedType, "'{}' cannot be a '{}' on a device; a lambda that calls it can",
               display_name(target), display_name(*type));
    }
}

} // namespace

const Method* invoke_of(Context& context, const ClrType* type) {
    const Definition& definition = type->definition;
    for (const Token member :
         definition ? definition.file().find_members(definition.token, "Invoke") : std::vector<Token>()) {
        if (member.table() == metadata::Table::MethodDef) {
            return context.members.method(type, {definition.assembly, member}, {});
        }
    }
    return nullptr;
}

bool has_target(Context& context, const ClrType* type, const Method& method) {
    const Method* invoke = invoke_of(context, type);
    return method.signature.has_this ||
           (invoke && invoke->signature.parameters.size() < method.signature.parameters.size());
}

Value new_delegate(Writer& writer, const ClrType* type, const Method& target, const Value& object) {
    require_same_form(writer.context, type, target);
    if (!target.signature.has_this && has_target(writer.context, type, target)) {
        // An array does not fit a delegate, so whatever it is lies in a variable, as a capture does.
        ir::Variable* first = writer.new_variable(writer.lower(target.signature.parameters.front()), "captured");
        writer.assign(first, writer.build.zero(first->type), ir::Zeroing::Fresh);
        writer.assign(first, writer.read_as(object, first->type));
        return writer.delegate_to(target, writer.hold(writer.build.address_of(first)), true);
    }
    if (target.signature.has_this && object.kind == Value::Kind::Boxed && target.owner == object.type) {
        return writer.delegate_to(target, writer.hold(writer.read_object(object)));
    }
    if (target.signature.has_this ? !object.is_runtime() || !object.expr->type->is_pointer()
                                  : object.kind != Value::Kind::Null) {
        if (object.kind == Value::Kind::Poison) {
            refuse_use(object);
        }
        refuse(Problem::Boxing, "A delegate bound to '{}' cannot be made on a device; a lambda that calls it can",
               display_name(target));
    }
    return writer.delegate_to(target, object);
}

Value new_virtual_delegate(Writer& writer, const ClrType* type, const Method& declared, const Value& object) {
    if (!is_dispatched(writer, declared, object)) {
        return new_delegate(writer, type, declared, object);
    }
    const TypeList classes = receivers(writer, declared, object);
    if (classes.empty()) {
        // The object can only be null, and making the delegate has faulted.
        return {Value::Kind::Null};
    }
    require_same_form(writer.context, type, declared);
    const ir::Type* delegate = writer.context.program.types.delegate();
    Expr* id =
        writer.build.function_id(writer.context.thunk_for(declared, false, writer.assembly, writer.location, classes));
    return writer.hold(writer.build.make(Op::MakeStruct, delegate,
                                         {id, writer.build.pointer_cast(ir::void_type(), writer.read_object(object))}));
}

Value new_fsharp_function(Writer& writer, const ClrType* type, const Value& object) {
    return new_delegate(writer, type, writer.context.fsharp_invoke(type), object);
}

Value invoke_pointer(Writer& writer, const Signature& signature, Values arguments) {
    ir::TypeTable& types = writer.context.program.types;
    Expr* id = writer.build.convert(ir::int_type(), writer.read_as(arguments.back(), ir::long_type()));
    arguments.pop_back();
    arguments.insert(arguments.begin(),
                     writer.hold(writer.build.make(Op::MakeStruct, types.delegate(),
                                                   {id, writer.build.zero(types.pointer_to(ir::void_type()))})));
    return invoke_delegate(writer, signature, arguments);
}

Value invoke_delegate(Writer& writer, const Signature& signature, const Values& arguments) {
    const ir::Type* delegate = writer.context.program.types.delegate();
    std::vector<Expr*> operands;
    operands.reserve(arguments.size() + 1);
    for (const ir::Field& part : delegate->fields) {
        operands.push_back(writer.build.member(writer.read_as(arguments[0], delegate), part));
    }
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        writer.append_argument(operands, arguments[i], writer.context.delegate_type(signature.parameters[i - 1]));
    }
    Expr* call = writer.build.make(Op::Invoke, writer.context.delegate_type(signature.result), operands);
    call->site = writer.context.program.keep(writer.site("System.NullReferenceException"));
    const Value result = writer.hold(call);
    return result.is_runtime() ? writer.hold(writer.read_as(result, writer.lower(signature.result))) : result;
}

} // namespace cudafy::import
