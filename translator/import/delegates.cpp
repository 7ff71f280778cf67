#include "import/delegates.h"

#include "clr/source_names.h"

#include <algorithm>

namespace cudafy::import {

using ir::Expr;
using ir::Op;

bool has_target(Context& context, const ClrType* type, const Method& method) {
    if (method.signature.has_this) {
        return true;
    }
    const Definition& definition = type->definition;
    const std::vector<Token> invokes =
        definition ? definition.file().find_members(definition.token, "Invoke") : std::vector<Token>();
    return std::ranges::any_of(invokes, [&](Token invoke) {
        return invoke.table() == metadata::Table::MethodDef &&
               context.members.method(type, {definition.assembly, invoke}, {})->signature.parameters.size() <
                   method.signature.parameters.size();
    });
}

Value new_delegate(Writer& writer, const ClrType* type, const Method& target, const Value& object) {
    if (!target.signature.has_this && has_target(writer.context, type, target)) {
        // An array does not fit a delegate, so whatever it is lies in a variable, as a capture does.
        ir::Variable* first = writer.new_variable(writer.lower(target.signature.parameters.front()), "captured");
        writer.assign(first, writer.build.zero(first->type), ir::Zeroing::Fresh);
        writer.assign(first, writer.read_as(object, first->type));
        return writer.delegate_to(target, writer.hold(writer.build.address_of(first)), true);
    }
    if (target.signature.has_this ? !object.is_runtime() : object.kind != Value::Kind::Null) {
        if (object.kind == Value::Kind::Poison) {
            refuse_use(object);
        }
        refuse(Problem::Boxing, "A delegate bound to '{}' needs the heap; a lambda that calls it does not",
               display_name(target));
    }
    return writer.delegate_to(target, object);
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
        writer.append_argument(operands, arguments[i], writer.lower(signature.parameters[i - 1]));
    }
    Expr* call = writer.build.make(Op::Invoke, writer.lower(signature.result), operands);
    call->site = writer.context.program.keep(writer.site("System.NullReferenceException"));
    return writer.hold(call);
}

} // namespace cudafy::import
