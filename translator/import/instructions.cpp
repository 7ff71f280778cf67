#include "import/instructions.h"

#include "clr/source_names.h"
#include "import/arithmetic.h"
#include "import/boxes.h"
#include "import/delegates.h"
#include "import/dispatch.h"
#include "import/exceptions.h"
#include "import/objects.h"
#include "import/references.h"
#include "import/static_access.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::Op;
using ir::TypeKind;
using metadata::Instruction;
using metadata::Opcode;

const Value none{Value::Kind::Erased};

// The type in a name such as `ldind.u2` or `conv.ovf.i4.un`; null for `ldelem.ref`.
const ir::Type* type_in_name(std::string_view name) {
    if (name.ends_with(".un")) {
        name.remove_suffix(3);
    }
    const std::string_view suffix = name.substr(name.rfind('.') + 1);
    if (suffix == "ref") {
        return nullptr;
    }
    const std::uint32_t size = suffix.size() == 1 ? 8 : suffix[1] - '0';
    return suffix[0] == 'r' ? ir::scalar_type(size == 4 ? TypeKind::Float32 : TypeKind::Float64)
                            : ir::integer_type(size, suffix[0] == 'i');
}

struct Arithmetic {
    Opcode opcode;
    Op op;
    Sign sign = Sign::Either;
    bool is_checked = false;
};

constexpr Arithmetic arithmetic[] = {
    {Opcode::Add, Op::Add},
    {Opcode::Sub, Op::Subtract},
    {Opcode::Mul, Op::Multiply},
    {Opcode::Div, Op::Divide, Sign::Signed},
    {Opcode::DivUn, Op::Divide, Sign::Unsigned},
    {Opcode::Rem, Op::Remainder, Sign::Signed},
    {Opcode::RemUn, Op::Remainder, Sign::Unsigned},
    {Opcode::And, Op::And},
    {Opcode::Or, Op::Or},
    {Opcode::Xor, Op::Xor},
    {Opcode::Shl, Op::ShiftLeft},
    {Opcode::Shr, Op::ShiftRight, Sign::Signed},
    {Opcode::ShrUn, Op::ShiftRight, Sign::Unsigned},
    {Opcode::AddOvf, Op::Add, Sign::Signed, true},
    {Opcode::AddOvfUn, Op::Add, Sign::Unsigned, true},
    {Opcode::SubOvf, Op::Subtract, Sign::Signed, true},
    {Opcode::SubOvfUn, Op::Subtract, Sign::Unsigned, true},
    {Opcode::MulOvf, Op::Multiply, Sign::Signed, true},
    {Opcode::MulOvfUn, Op::Multiply, Sign::Unsigned, true},
    {Opcode::Ceq, Op::Equal},
    {Opcode::Cgt, Op::Greater, Sign::Signed},
    {Opcode::CgtUn, Op::Greater, Sign::Unsigned},
    {Opcode::Clt, Op::Less, Sign::Signed},
    {Opcode::CltUn, Op::Less, Sign::Unsigned},
};

Value import_arithmetic(Writer& writer, const Arithmetic& known, const Values& operands) {
    if (is_comparison(known.op)) {
        return writer.hold(import_comparison(writer, known.op, known.sign, operands[0], operands[1]));
    }
    return (known.is_checked ? import_checked : import_binary)(writer, known.op, known.sign, operands[0], operands[1]);
}

Value import_conv(Writer& writer, std::string_view name, const Value& value) {
    const ir::Type* to = type_in_name(name);
    if (name.starts_with("conv.ovf")) {
        return import_checked_conversion(writer, to, name.ends_with(".un") ? Sign::Unsigned : Sign::Signed, value);
    }
    const bool zero_extends = name == "conv.r.un" || name == "conv.u8" || name == "conv.u";
    return import_conversion(writer, to, zero_extends ? Sign::Unsigned : Sign::Signed, value);
}

// A small integer is extended as the instruction says, whatever its own type.
Value load_named(Writer& writer, const Value& address, const ir::Type* named, Access access) {
    Value value = load_from(writer, address_as(writer, address, named), access);
    const bool is_small = named && named->size < 4 && !value.expr->type->is_bool();
    return is_small ? writer.hold(writer.build.convert(named, writer.read(value))) : value;
}

} // namespace

const ClrType* InstructionImporter::type_of(const Instruction& instruction) {
    return writer_.context.types.resolve(writer_.assembly, instruction.token, generics_);
}

const Method& InstructionImporter::method_of(const Instruction& instruction) {
    return *writer_.context.members.resolve_method(writer_.assembly, instruction.token, generics_);
}

FieldRef InstructionImporter::field_of(const Instruction& instruction) {
    const FieldRef field = writer_.context.members.resolve_field(writer_.assembly, instruction.token, generics_);
    if (instruction.opcode == Opcode::Ldfld || instruction.opcode == Opcode::Ldflda) {
        note_member_use(writer_, field.owner);
    }
    return field;
}

Value InstructionImporter::token_of(const Instruction& instruction) {
    using metadata::Table;
    const Table table = instruction.token.table();
    if (table == Table::TypeDef || table == Table::TypeRef || table == Table::TypeSpec) {
        return {.kind = Value::Kind::TypeHandle, .type = type_of(instruction)};
    }
    if (table != Table::Field) {
        refuse(Problem::Reflection, "Reflection cannot run on a device");
    }
    return {.kind = Value::Kind::FieldHandle, .field = std::make_shared<FieldRef>(field_of(instruction))};
}

Value InstructionImporter::call(const Instruction& instruction, Values operands, const ClrType* constrained) {
    const Method& method = method_of(instruction);
    if (method.signature.has_this) {
        note_member_use(writer_, method.owner);
    }
    // An iterator then never takes itself for its own enumerator, which would hide which object that is.
    if (method.name == "get_CurrentManagedThreadId" && is_iterator(*owner_)) {
        return writer_.hold(writer_.build.integer(1));
    }
    if (constrained) {
        return import_constrained_call(writer_, constrained, method, std::move(operands));
    }
    if (constructs_struct(method) && !operands.empty()) {
        const Value address = operands.front();
        operands.erase(operands.begin());
        const Value made = import_call(writer_, method, std::move(operands));
        store_to(writer_, writer_.read_pointer(address, writer_.lower(method.owner)), made);
        return none;
    }
    // A shared interface of the stand-ins has an instance method as a static one.
    if (operands.size() == method.signature.parameters.size() && !operands.empty() &&
        method.owner->category == Category::Interface && method.definition.is_standin() && operands[0].is_runtime() &&
        operands[0].expr->type->is_pointer() && method.signature.parameters[0]->is_value_type()) {
        operands[0] =
            load_from(writer_, writer_.read_pointer(operands[0], writer_.lower(method.signature.parameters[0])));
    }
    return (instruction.opcode == Opcode::Callvirt ? import_virtual_call : import_call)(writer_, method,
                                                                                        std::move(operands));
}

Value InstructionImporter::method_handle(const Instruction& instruction, const Values& operands,
                                         const ClrType* constrained) {
    const Method& declared = method_of(instruction);
    if (instruction.opcode == Opcode::Ldvirtftn) {
        require_instance(writer_, declared.owner, operands[0]);
    }
    const Method* method = constrained ? writer_.context.overrides.implementation(constrained, declared) : &declared;
    if (!method) {
        refuse(Problem::VirtualCall, "Which override of '{}' this means is not known when translating",
               display_name(declared));
    }
    return {.kind = Value::Kind::MethodHandle, .method = method, .is_virtual = instruction.opcode == Opcode::Ldvirtftn};
}

Value InstructionImporter::store_element(const Values& operands, const ir::Type* named) {
    const bool is_listed = operands[0].items && operands[1].is_constant() &&
                           static_cast<std::uint64_t>(operands[1].expr->bits) < operands[0].items->size();
    if (is_listed) {
        (*operands[0].items)[operands[1].expr->bits] = operands[2];
    }
    if (!is_listed && operands[0].is_runtime() && operands[2].kind != Value::Kind::Null) {
        writer_.context.observations[&writer_.function].array_stores.emplace(operands[0].expr->type, writer_.location);
    }
    if (!is_listed || (operands[0].is_runtime() && !operands[0].has_text())) {
        store_to(writer_, address_as(writer_, element_address(writer_, operands[0], {&operands[1], 1}), named),
                 operands[2]);
    }
    return none;
}

Value InstructionImporter::block_operation(ir::Intrinsic operation, const Values& operands, ir::Expr* source) {
    return writer_.hold(writer_.intrinsic(operation, ir::void_type(),
                                          {writer_.read_pointer(operands[0], ir::void_type()), source,
                                           writer_.read_as(operands[2], ir::integer_type(4, false))}));
}

// The literal null says nothing of its elements, so the instruction must.
Value InstructionImporter::use_null_array(const Instruction& instruction, std::string_view name) {
    writer_.require(writer_.build.boolean(false), writer_.site("System.NullReferenceException"));
    const ir::Type* type = instruction.opcode == Opcode::Ldlen        ? ir::long_type()
                           : name.find('.') != std::string_view::npos ? type_in_name(name)
                                                                      : writer_.lower(type_of(instruction));
    if (instruction.opcode == Opcode::Ldelema) {
        type = writer_.context.program.types.pointer_to(type);
    }
    return type && !type->is_void() ? writer_.hold(writer_.build.zero(type)) : Value{Value::Kind::Null};
}

// Null if the instruction does not say.
const ClrType* InstructionImporter::result_type(const Instruction& instruction, const Values& operands) {
    switch (instruction.opcode) {
    case Opcode::Ldarg:
    case Opcode::Ldloc: return locals_.declared_type(instruction);
    case Opcode::Ldfld:
    case Opcode::Ldsfld: return field_of(instruction).type;
    case Opcode::Call:
    case Opcode::Callvirt: return method_of(instruction).signature.result;
    case Opcode::Ldstr: return writer_.context.types.primitive(ElementType::String);
    case Opcode::Newarr: return writer_.context.types.derived(ClrKind::Array, type_of(instruction), 1);
    case Opcode::Newobj: return method_of(instruction).owner;
    case Opcode::Box:
    case Opcode::Castclass:
    case Opcode::Isinst:
    case Opcode::UnboxAny:
    case Opcode::Ldelem:
    case Opcode::Ldobj: return type_of(instruction);
    case Opcode::LdelemRef:
    case Opcode::LdindRef: return operands[0].declared ? operands[0].declared->element : nullptr;
    default: return nullptr;
    }
}

Value InstructionImporter::import(const Instruction& instruction, const Values& operands) {
    const std::string_view name = metadata::opcode_info(instruction.opcode).name;
    if (!operands.empty() && operands[0].kind == Value::Kind::Null &&
        (name == "ldlen" || name.starts_with("ldelem") || name.starts_with("stelem"))) {
        return use_null_array(instruction, name);
    }
    Value result = import_operation(instruction, operands);
    const ir::Type* lowered = result.is_runtime() ? result.expr->type : ir::void_type();
    if (writer_.is_wide(lowered->is_pointer() ? lowered->element : lowered)) {
        const ClrType* type = result_type(instruction, operands);
        const bool says_more = type && type->primitive != ElementType::Object &&
                               type->category != Category::Interface && type->full_name != "System.Array";
        result.declared = says_more ? type : result.declared;
    }
    return result;
}

Value InstructionImporter::import_operation(const Instruction& instruction, const Values& operands) {
    Writer& writer = writer_;
    ir::Builder& build = writer.build;
    const metadata::OpcodeInfo& info = metadata::opcode_info(instruction.opcode);
    const bool is_prefix = info.flow == metadata::Flow::Prefix;
    const Access access = is_prefix ? Access{} : std::exchange(access_, {});
    const ClrType* constrained = is_prefix ? nullptr : std::exchange(constrained_, nullptr);
    const auto constant = [&](TypeKind kind) {
        return writer.hold(build.constant(ir::scalar_type(kind), instruction.operand));
    };
    const auto pointer = [&](std::size_t index) {
        return writer.read_pointer(operands[index], writer.lower(type_of(instruction)));
    };
    const auto element = [&] { return element_address(writer, operands[0], {&operands[1], 1}); };

    switch (instruction.opcode) {
    case Opcode::Nop:
    case Opcode::Break:
    case Opcode::Pop:
    case Opcode::Tail:
    case Opcode::No:
    case Opcode::Readonly: return none;
    case Opcode::Volatile: access_.is_volatile = true; return none;
    case Opcode::Unaligned: access_.is_unaligned = true; return none;
    case Opcode::Constrained: constrained_ = type_of(instruction); return none;
    case Opcode::Dup: return operands[0];
    case Opcode::Ldarg:
    case Opcode::Ldloc: return locals_.load(instruction);
    case Opcode::Ldarga:
    case Opcode::Ldloca: return locals_.address(instruction);
    case Opcode::Starg:
    case Opcode::Stloc: locals_.store(instruction, operands[0]); return none;
    case Opcode::Ldnull: return {Value::Kind::Null};
    case Opcode::LdcI4: return constant(TypeKind::Int32);
    case Opcode::LdcI8: return constant(TypeKind::Int64);
    case Opcode::LdcR4: return constant(TypeKind::Float32);
    case Opcode::LdcR8: return constant(TypeKind::Float64);
    case Opcode::Ldstr: return writer.hold(build.string(writer.assembly.file->user_string(instruction.token)));
    case Opcode::Ldtoken: return token_of(instruction);
    case Opcode::Sizeof: return writer.hold(build.integer(writer.lower(type_of(instruction))->size));
    case Opcode::Neg: return import_unary(writer, Op::Negate, operands[0]);
    case Opcode::Not: return import_unary(writer, Op::Complement, operands[0]);
    case Opcode::Ckfinite: {
        const Value difference = import_binary(writer, Op::Subtract, Sign::Either, operands[0], operands[0]);
        writer.require(import_comparison(writer, Op::Equal, Sign::Either, difference, difference),
                       writer.site("System.OverflowException"));
        return operands[0];
    }
    case Opcode::Call:
    case Opcode::Callvirt: return call(instruction, operands, constrained);
    case Opcode::Calli: {
        const metadata::MethodSig raw = metadata::method_signature(*writer.assembly.file, instruction.token);
        if (raw.convention != 0 || raw.has_this) {
            refuse(Problem::UnsupportedInstruction, "A native function cannot be called on a device");
        }
        return invoke_pointer(writer, writer.context.members.signature(writer.assembly, instruction.token, generics_),
                              operands);
    }
    case Opcode::Newobj: return new_object(writer, method_of(instruction), operands);
    case Opcode::Ldvirtftn:
    case Opcode::Ldftn: return method_handle(instruction, operands, constrained);
    case Opcode::Box: return box(writer, type_of(instruction), operands[0]);
    case Opcode::Castclass:
    case Opcode::UnboxAny: return unbox(writer, type_of(instruction), operands[0]);
    case Opcode::Unbox: return unboxed_address(writer, type_of(instruction), operands[0]);
    case Opcode::Isinst: return test_type(writer, type_of(instruction), operands[0]);
    case Opcode::Ldobj: return load_from(writer, pointer(0), access);
    case Opcode::Stobj: store_to(writer, pointer(0), operands[1], access); return none;
    case Opcode::Cpobj: store_to(writer, pointer(0), load_from(writer, pointer(1))); return none;
    case Opcode::Initobj: {
        if (operands[0].kind == Value::Kind::Objects) {
            operands[0].items->clear();
            return none;
        }
        ir::Expr* address = pointer(0);
        store_to(writer, address, {Value::Kind::Runtime, build.zero(address->type->element)});
        return none;
    }
    case Opcode::Cpblk:
        return block_operation(ir::Intrinsic::CopyBytes, operands, writer.read_pointer(operands[1], ir::void_type()));
    case Opcode::Initblk:
        return block_operation(ir::Intrinsic::FillBytes, operands, writer.read_as(operands[1], ir::int_type()));
    case Opcode::Localloc: return allocate_on_stack(writer, operands[0]);
    case Opcode::Ldfld: return load_field(writer, field_of(instruction), operands[0], access);
    case Opcode::Ldflda: return field_address(writer, field_of(instruction), operands[0]);
    case Opcode::Stfld: store_field(writer, field_of(instruction), operands[0], operands[1], access); return none;
    case Opcode::Ldsfld: return load_static(writer, field_of(instruction));
    case Opcode::Ldsflda: return static_address(writer, field_of(instruction));
    case Opcode::Stsfld: store_static(writer, field_of(instruction), operands[0]); return none;
    case Opcode::Newarr: return new_local_array(writer, type_of(instruction), operands);
    case Opcode::Ldlen:
        require_array(writer, operands[0]);
        return writer.hold(build.convert(ir::long_type(), total_length(writer, operands[0])));
    case Opcode::Ldelema: return element();
    case Opcode::Ldelem: return load_from(writer, writer.read(element()));
    case Opcode::Stelem: return store_element(operands, nullptr);
    default: break;
    }

    if (const auto* known = std::ranges::find(arithmetic, instruction.opcode, &Arithmetic::opcode);
        known != std::end(arithmetic)) {
        return import_arithmetic(writer, *known, operands);
    }
    if (info.name.starts_with("conv.")) {
        return import_conv(writer, info.name, operands[0]);
    }
    if (info.name.starts_with("ldind.") || info.name.starts_with("ldelem.")) {
        return load_named(writer, operands.size() == 1 ? operands[0] : element(), type_in_name(info.name), access);
    }
    if (info.name.starts_with("stelem.")) {
        return store_element(operands, type_in_name(info.name));
    }
    if (instruction.opcode == Opcode::StindRef && operands[0].kind == Value::Kind::Item) {
        return store_element({operands[0], {Value::Kind::Runtime, operands[0].expr}, operands[1]}, nullptr);
    }
    if (info.name.starts_with("stind.")) {
        ir::Expr* address = address_as(writer, operands[0], type_in_name(info.name));
        store_to(writer, address, operands[1], access);
        return none;
    }
    refuse(Problem::UnsupportedInstruction, "The IL instruction '{}' cannot run on a device", info.name);
}

} // namespace cudafy::import
