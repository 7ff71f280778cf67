#include "import/exceptions.h"

#include "clr/source_names.h"
#include "import/classes.h"
#include "import/memory.h"
#include "import/references.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;
using metadata::Instruction;
using metadata::Opcode;

const ClrType* exception_type(Writer& writer) {
    return writer.context.types.standin("System.Exception");
}

const Method& maker_at(Writer& writer, const Method& method, const Instruction& instruction) {
    return *writer.context.members.resolve_method(writer.assembly, instruction.token, method.generics());
}

// The instructions that give the call a string: its only parameter, or the one of that name.
std::span<const Instruction> string_code(const Method& maker, const metadata::MethodBody& body,
                                         const MethodShape& shape, std::size_t call,
                                         std::string_view name = "message") {
    const TypeList& parameters = maker.signature.parameters;
    const std::vector<std::string> names = maker.definition ? parameter_names(maker) : std::vector<std::string>();
    const std::size_t index = parameters.size() == 1 ? 0 : std::ranges::find(names, name) - names.begin();
    if (index >= parameters.size() || (names.empty() && parameters.size() != 1) ||
        parameters[index]->primitive != ElementType::String) {
        return {};
    }
    const std::vector<std::size_t> starts = argument_starts(shape, call);
    const std::size_t first = starts[starts.size() - 1 - parameters.size() + index];
    const std::size_t end = starts[starts.size() - parameters.size() + index];
    const bool is_straight = std::ranges::none_of(std::span(shape.instructions).subspan(first + 1, end - first),
                                                  &InstructionShape::starts_block);
    return is_straight ? std::span(body.instructions).subspan(first, end - first) : std::span<const Instruction>();
}

// Whether it only follows fields, automatic properties and elements, and so makes no text that a device cannot.
bool loads_a_field(Writer& writer, const Method& method, std::span<const Instruction> code) {
    const auto is_field = [&](const Instruction& one) {
        if (one.opcode == Opcode::Call || one.opcode == Opcode::Callvirt) {
            const Method& called = maker_at(writer, method, one);
            return called.definition && called.name.starts_with("get_") &&
                   called.definition.has_attribute("System.Runtime.CompilerServices", "CompilerGeneratedAttribute");
        }
        return one.opcode == Opcode::Ldfld || one.opcode == Opcode::Ldsfld;
    };
    const auto is_step = [&](const Instruction& one) {
        constexpr Opcode steps[] = {Opcode::Ldarg, Opcode::Ldloc, Opcode::LdcI4, Opcode::Ldelema, Opcode::LdelemRef};
        return is_field(one) || std::ranges::count(steps, one.opcode) != 0;
    };
    return std::ranges::any_of(code, is_field) && std::ranges::all_of(code, is_step);
}

ir::Site site_of(Writer& writer, const Method& maker, const metadata::MethodBody& body, const MethodShape& shape,
                 std::size_t call) {
    const auto literal = [&](std::string_view name) {
        const std::span<const Instruction> code = string_code(maker, body, shape, call, name);
        return code.size() == 1 && code[0].opcode == Opcode::Ldstr
                   ? to_utf8(writer.assembly.file->user_string(code[0].token))
                   : "";
    };
    ir::Site site =
        writer.site(body.instructions[call].opcode == Opcode::Newobj ? maker.owner : maker.signature.result);
    site.message = literal("message");
    if (maker.signature.parameters.size() > 1 && !site.message.empty() && !literal("paramName").empty()) {
        site.message += fmt::format(" (Parameter '{}')", literal("paramName"));
    }
    return site;
}

Expr* number_of(Writer& writer, ir::Site site) {
    return writer.intrinsic(ir::Intrinsic::SiteNumber, ir::int_type(), {}, std::move(site));
}

// The fault's record has the address and the length of its message, by which the host knows a string of its own.
void throw_parts(Writer& writer, Expr* type, Expr* number, const Value& message, Expr* object) {
    ir::Builder& build = writer.build;
    const ir::Type* text = writer.lower(writer.context.types.primitive(ElementType::String));
    const auto part = [&](std::size_t index) { return build.member(writer.read_as(message, text), index); };
    resume(writer,
           writer.read(writer.hold(build.make(Op::MakeStruct, writer.context.program.types.thrown(),
                                              {type, writer.read(writer.hold(number)),
                                               writer.read(writer.hold(build.bit_cast(ir::long_type(), part(0)))),
                                               build.convert(ir::long_type(), part(1)), build.integer(0), object}))));
}

// Those that the root may throw and that are of the type.
TypeList thrown_of_type(Writer& writer, const ClrType* type) {
    TypeSystem& types = writer.context.types;
    TypeList found;
    for (const ClrType* thrown : writer.context.root.thrown()) {
        if (thrown->name == "System.Diagnostics.DebugAssertException") {
            continue;
        }
        if (type == exception_type(writer) || types.is_assignable(thrown, type)) {
            found.push_back(thrown);
        } else if (!types.is_ancestry_known(thrown) && !type->is_users_class()) {
            refuse(Problem::Catch, "Whether a '{}' is a '{}' cannot be told on a device", display_name(*thrown),
                   display_name(*type));
        }
    }
    return found;
}

} // namespace

std::optional<ir::Site> made_site(Writer& writer, const Method& method, const metadata::MethodBody& body,
                                  const MethodShape& shape, std::size_t index) {
    if (body.instructions[index].opcode != Opcode::Newobj) {
        return std::nullopt;
    }
    return site_of(writer, maker_at(writer, method, body.instructions[index]), body, shape, index);
}

std::optional<Throw> describe_throw(Writer& writer, const Method& method, const metadata::MethodBody& body,
                                    const MethodShape& shape, std::size_t start) {
    Context& context = writer.context;
    const std::size_t call = shape.instructions[start].thrown_by - 1;
    const Method& maker = maker_at(writer, method, body.instructions[call]);
    const bool is_new = body.instructions[call].opcode == Opcode::Newobj;
    if (context.root.has(Root::Mode::MakesExceptions) && maker.definition &&
        context.types.is_ancestry_known(maker.owner)) {
        return std::nullopt;
    }
    context.observations[&writer.function].throws_result |= !is_new;
    const std::span<const Instruction> message = string_code(maker, body, shape, call);
    const bool has_message =
        loads_a_field(writer, method, message) && message.data() == &body.instructions[start] && context.root.is_loop();
    return Throw{site_of(writer, maker, body, shape, call), start + (has_message ? message.size() : 0), has_message};
}

void throw_unmade(Writer& writer, const Throw& thrown, const Values& stack) {
    if (!thrown.has_message || !stack.back().is_runtime()) {
        return writer.finish({.kind = ir::ExitKind::Fault, .site = writer.context.program.keep(thrown.site)});
    }
    throw_parts(writer,
                writer.build.constant(ir::scalar_type(ir::TypeKind::UInt32), ir::type_id(thrown.site.exception)),
                number_of(writer, thrown.site), stack.back(), writer.build.zero(writer.object_type()));
}

void throw_object(Writer& writer, const Value& object, std::optional<ir::Site> site) {
    Context& context = writer.context;
    if (object.kind == Value::Kind::Null) {
        return throw_unmade(writer, {writer.site("System.NullReferenceException")}, {});
    }
    const ClrType* base = exception_type(writer);
    note_member_use(writer, base);
    writer.read(object);
    const Value message = load_field(writer, context.layouts.fields_of(base).front().source, object, {});
    const TypeList classes = possible_classes(writer, object, base, "GetType");
    const Value id =
        writer.hold(site ? writer.build.constant(ir::scalar_type(ir::TypeKind::UInt32), ir::type_id(site->exception))
                         : class_id_of(writer, object, classes));
    Expr* number = number_of(writer, site ? *site : writer.site(base));
    for (const ClrType* type : site ? TypeList() : classes) {
        number = writer.build.make(Op::Select, ir::int_type(),
                                   {is_any_of(writer, id.expr, {type}), number_of(writer, writer.site(type)), number});
    }
    throw_parts(writer, writer.read(id), number, message, writer.read_object(object));
}

void resume(Writer& writer, Expr* exception) {
    const ir::Site site{
        .exception = "System.Exception", .location = writer.location, .method = writer.function.display_name};
    writer.finish({.kind = ir::ExitKind::Resume, .value = exception, .site = writer.context.program.keep(site)});
}

Expr* catches(Writer& writer, const Value& exception, const ClrType* type) {
    writer.context.root.consult();
    writer.context.observations[&writer.function].catches = true;
    if (type == exception_type(writer) || type->primitive == ElementType::Object) {
        return writer.build.boolean(true);
    }
    try {
        return is_any_of(writer, writer.build.member(writer.read(exception), ir::thrown_type),
                         thrown_of_type(writer, type));
    } catch (const Refusal& refusal) {
        writer.add(refusal);
        return writer.build.make(Op::Unknown, ir::bool_type(), {});
    }
}

Value caught_object(Writer& writer, const Value& exception, const ClrType* type) {
    ir::Builder& build = writer.build;
    Context& context = writer.context;
    const auto part = [&](ir::ThrownField field) { return build.member(writer.read(exception), field); };
    // One that was thrown without an object gets one that has only its class.
    Expr* chosen = nullptr;
    for (const ClrType* thrown : context.root.thrown()) {
        if (type == exception_type(writer) || context.types.is_assignable(thrown, type)) {
            const ir::Type* form =
                writer
                    .lower(context.layouts.has_instances(thrown) && context.types.is_ancestry_known(thrown)
                               ? thrown
                               : exception_type(writer))
                    ->element;
            context.note_made(writer.function, thrown);
            Expr* own =
                build.bit_cast(writer.object_type(), build.address_of(writer.new_instance(thrown, build.zero(form))));
            chosen = chosen ? build.make(Op::Select, own->type,
                                         {is_any_of(writer, part(ir::thrown_type), {thrown}), own, chosen})
                            : own;
        }
    }
    if (!chosen) {
        chosen = build.zero(writer.object_type());
    }
    if (context.root.has(Root::Mode::MakesExceptions)) {
        Expr* is_made = build.binary(Op::NotEqual, part(ir::thrown_object), build.zero(chosen->type));
        chosen = build.make(Op::Select, chosen->type, {is_made, part(ir::thrown_object), chosen});
    }
    return writer.hold(chosen);
}

void note_member_use(Writer& writer, const ClrType* owner) {
    if (owner->category != Category::Interface && writer.context.types.is_exception(owner)) {
        writer.context.root.consult();
        writer.context.observations[&writer.function].reads_exceptions = true;
    }
}

} // namespace cudafy::import
