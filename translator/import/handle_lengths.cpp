#include "import/handle_lengths.h"

namespace cudafy::import {
namespace {

using metadata::Instruction;
using metadata::MethodBody;
using metadata::Opcode;
using metadata::Table;

// Whether it loads a local that gets no value but from instructions that pass the test.
template <typename Test>
bool loads_only(const MethodBody& body, const Instruction& load, Test test) {
    bool is_stored = false;
    for (std::size_t i = 1; load.opcode == Opcode::Ldloc && i < body.instructions.size(); ++i) {
        const Instruction& use = body.instructions[i];
        if ((use.opcode == Opcode::Stloc || use.opcode == Opcode::Ldloca) && use.operand == load.operand) {
            if (use.opcode == Opcode::Ldloca || !test(i - 1)) {
                return false;
            }
            is_stored = true;
        }
    }
    return is_stored;
}

} // namespace

bool HandleLengths::makes_handle(const Instruction& instruction) {
    if (instruction.opcode != Opcode::Callvirt && instruction.opcode != Opcode::Call) {
        return false;
    }
    const Token member = instruction.token.table() == Table::MethodSpec ? file_.method_spec(instruction.token).method
                                                                        : instruction.token;
    if (member.table() != Table::MemberRef) {
        return false;
    }
    const metadata::MemberRef row = file_.member_ref(member);
    return row.parent.table() == Table::TypeRef && file_.type_ref(row.parent).name_space == "Cudafy.Host" &&
           (row.name.starts_with("Allocate") || row.name == "CopyToDevice" || row.name == "Cast");
}

std::map<Token, bool> HandleLengths::scan_fields() {
    std::map<Token, bool> fields;
    for (const Token method : file_.rows(Table::MethodDef)) {
        const MethodBody body = file_.method_def(method).has_body() ? read_method_body(file_, method) : MethodBody{};
        for (std::size_t i = 1; i < body.instructions.size(); ++i) {
            const Instruction& use = body.instructions[i];
            if (use.opcode == Opcode::Stfld || use.opcode == Opcode::Stsfld) {
                fields.try_emplace(use.token, true).first->second &= makes_handle(body.instructions[i - 1]);
            } else if (use.opcode == Opcode::Ldflda || use.opcode == Opcode::Ldsflda) {
                fields[use.token] = false;
            }
        }
    }
    return fields;
}

bool HandleLengths::holds_handle(Token field) {
    if (!fields_) {
        fields_ = scan_fields();
    }
    return fields_->contains(field) && fields_->at(field);
}

bool HandleLengths::gives_handle(const MethodBody& body, std::size_t index) {
    const Instruction& load = body.instructions[index];
    return load.opcode == Opcode::Ldfld || load.opcode == Opcode::Ldsfld
               ? holds_handle(load.token)
               : loads_only(body, load, [&](std::size_t source) { return makes_handle(body.instructions[source]); });
}

// Of any dimension.
bool HandleLengths::gives_length(const MethodBody& body, std::size_t index) {
    const Instruction& instruction = body.instructions[index];
    const std::string_view called =
        instruction.opcode == Opcode::Callvirt && instruction.token.table() == Table::MemberRef
            ? file_.member_ref(instruction.token).name
            : "";
    if (instruction.opcode == Opcode::ConvI4) {
        return index >= 2 && body.instructions[index - 1].opcode == Opcode::Ldlen && gives_handle(body, index - 2);
    }
    const std::size_t operands = called == "get_Length" ? 1 : called == "GetLength" ? 2 : 0;
    return operands != 0 && index >= operands && gives_handle(body, index - operands);
}

bool HandleLengths::are_used(const MethodBody& body, std::size_t first, std::size_t end) {
    const auto is_length = [&](std::size_t index) { return gives_length(body, index); };
    for (std::size_t i = first; i < end; ++i) {
        if (is_length(i) || loads_only(body, body.instructions[i], is_length)) {
            return true;
        }
    }
    return false;
}

} // namespace cudafy::import
