#include "import/locals.h"

#include "clr/source_names.h"
#include "import/boxes.h"
#include "import/text.h"

namespace cudafy::import {

using metadata::Instruction;
using metadata::Opcode;

Locals::Locals(Writer& writer, const Method& method, const metadata::MethodBody& body,
               std::span<ir::Expr* const> arguments)
    : writer_(writer) {
    const Definition& definition = method.definition;
    const std::vector<metadata::TypeSig> types = metadata::locals_signature(definition.file(), body.locals);
    const std::size_t first = constructs_struct(method) ? 1 : 0;
    arguments_.resize(first + arguments.size());
    locals_.resize(types.size());
    count_uses(body);
    find_settled(body);
    if (first != 0) {
        constructed_ = writer.new_variable(writer.function.result, "self");
        writer.assign(constructed_, writer.build.zero(constructed_->type), ir::Zeroing::Initial);
        arguments_[0].fixed = writer.hold(writer.build.address_of(constructed_));
    }
    const TypeList parameters = writer.context.parameter_types(method);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        declare_argument(arguments_[first + i], arguments[i]);
        arguments_[first + i].type = i < parameters.size() ? parameters[i] : nullptr;
        arguments_[first + i].arrives_not_null =
            writer.function.is_kernel || (i == 0 && first == 0 && method.signature.has_this);
    }
    if (method.takes_box) {
        Slot& boxed = arguments_.back();
        boxed.fixed =
            box(writer, method.signature.parameters.back(), writer.hold(writer.build.clone(arguments.back())));
        if (boxed.stores != 0 || boxed.has_address) {
            refuse_use(*boxed.fixed);
        }
        boxed.variable = nullptr;
    }
    std::vector<std::string_view> names(types.size());
    if (const metadata::Pdb* pdb = definition.assembly->pdb()) {
        for (const metadata::LocalName& local : pdb->local_names(definition.token)) {
            if (local.slot < names.size() && names[local.slot].empty() && !is_generated_name(local.name)) {
                names[local.slot] = local.name;
            }
        }
    }
    for (std::size_t i = 0; i < types.size(); ++i) {
        try {
            declare_local(locals_[i], writer.context.types.resolve(*definition.assembly, types[i], method.generics()),
                          names[i]);
        } catch (const Refusal& refusal) {
            locals_[i].refusal = refusal;
        }
    }
}

void Locals::count_uses(const metadata::MethodBody& body) {
    for (const Instruction& instruction : body.instructions) {
        if (instruction.opcode == Opcode::Starg || instruction.opcode == Opcode::Stloc) {
            ++slot(instruction).stores;
        } else if (instruction.opcode == Opcode::Ldarga || instruction.opcode == Opcode::Ldloca) {
            slot(instruction).has_address = true;
        }
    }
}

// No branch may lead from before the store to between it and the last load.
void Locals::find_settled(const metadata::MethodBody& body) {
    // For each local, the first offset after its store that control can reach without passing it.
    std::map<const Slot*, std::uint32_t> passed;
    std::set<std::uint32_t> targets;
    for (const metadata::ExceptionClause& clause : body.clauses) {
        targets.insert(clause.handler_begin);
    }
    for (const Instruction& instruction : body.instructions) {
        const metadata::Flow flow = metadata::opcode_info(instruction.opcode).flow;
        targets.erase(targets.begin(), targets.upper_bound(instruction.offset));
        targets.insert(instruction.targets.begin(), instruction.targets.end());
        if (instruction.opcode != Opcode::Switch &&
            (flow == metadata::Flow::Branch || flow == metadata::Flow::ConditionalBranch)) {
            targets.insert(static_cast<std::uint32_t>(instruction.operand));
        } else if (instruction.opcode == Opcode::Stloc) {
            Slot& held = slot(instruction);
            held.is_settled = held.stores == 1 && !held.has_address && !passed.contains(&held);
            passed[&held] = targets.empty() ? UINT32_MAX : *targets.begin();
        } else if (instruction.opcode == Opcode::Ldloc) {
            Slot& held = slot(instruction);
            held.is_settled &= instruction.offset < passed[&held];
        }
    }
}

// What is boxed or listed only to be tested, cast back or printed need never be an object.
bool Locals::can_stay_unmade(const Slot& slot, const Value& value) const {
    if (!slot.type || !slot.is_settled) {
        return false;
    }
    const bool is_unmade = value.kind == Value::Kind::Boxed || value.kind == Value::Kind::TypeHandle;
    return is_unmade || (writer_.lower(slot.type) == writer_.object_type() && value.is_runtime() &&
                         writer_.is_wide(value.expr->type));
}

void Locals::declare_argument(Slot& slot, ir::Expr* value) {
    if (!value) {
        slot.fixed = Value{Value::Kind::Erased};
    } else if (value->op == ir::Op::Get) {
        slot.variable = value->variable;
    } else {
        // An array, which arrives in parts.
        slot.variable = writer_.new_variable(value->type, value->operands[0]->variable->name);
        writer_.assign(slot.variable, value);
    }
}

void Locals::declare_local(Slot& slot, const ClrType* type, std::string_view name) {
    slot.fixed = name.empty() && slot.stores == 0 ? new_collector(*type) : std::nullopt;
    if (slot.fixed) {
        return;
    }
    const ir::Type* lowered = writer_.lower(type);
    if (lowered->is_void()) {
        slot.fixed = Value{Value::Kind::Erased};
        return;
    }
    slot.type = type;
    slot.variable = writer_.new_variable(lowered, std::string(name));
    slot.variable->is_named = !name.empty();
    writer_.assign(slot.variable, writer_.build.zero(lowered), ir::Zeroing::Initial);
}

Locals::Slot& Locals::slot(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    auto& slots = opcode == Opcode::Ldarg || opcode == Opcode::Ldarga || opcode == Opcode::Starg ? arguments_ : locals_;
    if (static_cast<std::uint64_t>(instruction.operand) >= slots.size()) {
        invalid_il("an instruction names a local or an argument that does not exist");
    }
    return slots[instruction.operand];
}

Value Locals::load(const Instruction& instruction) {
    const Slot& held = slot(instruction);
    if (!held.variable) {
        return held.fixed.value_or(Value{Value::Kind::Poison});
    }
    const bool is_known = held.constant && held.constant_block == writer_.block && !writer_.function.has_inserted_code;
    Value value = writer_.hold(is_known ? writer_.build.clone(held.constant) : writer_.build.get(held.variable));
    value.place = writer_.build.address_of(held.variable);
    value.is_never_null = held.arrives_not_null && held.stores == 0 && !held.has_address;
    return value;
}

Value Locals::address(const Instruction& instruction) {
    const Slot& held = slot(instruction);
    const Value::Kind kind = held.fixed ? held.fixed->kind : Value::Kind::Erased;
    if (kind == Value::Kind::Builder || kind == Value::Kind::Poison ||
        (kind == Value::Kind::Objects && !held.refusal)) {
        return *held.fixed;
    }
    if (held.refusal) {
        throw Refusal(*held.refusal);
    }
    return writer_.hold(held.variable ? writer_.build.address_of(held.variable)
                                      : writer_.build.zero(writer_.context.program.types.pointer_to(ir::void_type())));
}

void Locals::store(const Instruction& instruction, const Value& value) {
    Slot& held = slot(instruction);
    const bool is_text = value.kind == Value::Kind::Text && held.stores == 1 && !held.has_address;
    if (instruction.opcode == Opcode::Stloc && (is_text || can_stay_unmade(held, value))) {
        held.variable = nullptr;
        held.fixed = value;
    } else if (held.refusal) {
        // Other stores may be in code that a test of a type has ruled out.
        if (((!held.fixed || held.stores == 1) && !held.has_address) || value.kind == Value::Kind::Builder ||
            (value.kind == Value::Kind::Poison && !held.fixed)) {
            held.fixed = value;
        } else if (value.kind != Value::Kind::Poison) {
            throw Refusal(*held.refusal);
        }
    }
    if (!held.variable) {
        return;
    }
    ir::Expr* stored = value.kind == Value::Kind::Poison ? writer_.build.make(ir::Op::Unknown, held.variable->type, {})
                                                         : writer_.read_as(value, held.variable->type);
    // Debug IL passes every condition through a local. Knowing it here spares importing what `typeof` rules out.
    const bool is_known = stored->is_constant() && stored->type->is_bool() && !held.has_address;
    held.constant = is_known ? writer_.build.clone(stored) : nullptr;
    held.constant_block = writer_.block;
    if (value.storage_name && held.variable->is_named) {
        *value.storage_name = held.variable->name;
    }
    writer_.assign(held.variable, stored);
}

} // namespace cudafy::import
