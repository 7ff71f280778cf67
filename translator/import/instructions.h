// The instructions that do not branch.
#pragma once

#include "import/locals.h"
#include "import/memory.h"

namespace cudafy::import {

class InstructionImporter {
public:
    InstructionImporter(Writer& writer, Locals& locals, const Method& method)
        : writer_(writer), locals_(locals), generics_(method.generics()), owner_(method.owner) {}

    // Gives the result, which means nothing if the instruction pushes none.
    Value import(const metadata::Instruction& instruction, const Values& operands);

private:
    Value import_operation(const metadata::Instruction& instruction, const Values& operands);
    Value use_null_array(const metadata::Instruction& instruction, std::string_view name);
    const ClrType* result_type(const metadata::Instruction& instruction, const Values& operands);
    const ClrType* type_of(const metadata::Instruction& instruction);
    const Method& method_of(const metadata::Instruction& instruction);
    FieldRef field_of(const metadata::Instruction& instruction);
    Value token_of(const metadata::Instruction& instruction);
    Value call(const metadata::Instruction& instruction, Values operands, const ClrType* constrained);
    Value method_handle(const metadata::Instruction& instruction, const Values& operands, const ClrType* constrained);
    Value store_element(const Values& operands, const ir::Type* named);
    Value block_operation(ir::Intrinsic operation, const Values& operands, ir::Expr* source);

    Writer& writer_;
    Locals& locals_;
    Generics generics_;
    const ClrType* owner_;
    // What prefixes have said about the next instruction.
    Access access_;
    const ClrType* constrained_ = nullptr;
};

} // namespace cudafy::import
