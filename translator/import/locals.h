// A method's arguments and locals.
#pragma once

#include "import/writer.h"
#include "metadata/method_body.h"

namespace cudafy::import {

class Locals {
public:
    // Sets the locals to zero in the writer's block. `arguments` are from Context::add_parameter.
    Locals(Writer& writer, const Method& method, const metadata::MethodBody& body,
           std::span<ir::Expr* const> arguments);

    // Each takes an instruction that names an argument or a local.
    Value load(const metadata::Instruction& instruction);
    Value address(const metadata::Instruction& instruction);
    // Null if it is refused.
    const ClrType* declared_type(const metadata::Instruction& instruction) { return slot(instruction).type; }
    void store(const metadata::Instruction& instruction, const Value& value);

    // The struct that a constructor fills; null in any other method.
    ir::Variable* constructed() const { return constructed_; }

private:
    struct Slot {
        const ClrType* type = nullptr;
        ir::Variable* variable = nullptr;
        // Its value, if that never changes or exists only while translating.
        std::optional<Value> fixed;
        // Why its type cannot be used.
        std::optional<Refusal> refusal;
        std::uint32_t stores = 0;
        bool has_address = false;
        // It is assigned once, on every path to each of its uses.
        bool is_settled = false;
        bool arrives_not_null = false;
        // A constant that it holds for the rest of that block.
        ir::Expr* constant = nullptr;
        const ir::Block* constant_block = nullptr;
    };

    Slot& slot(const metadata::Instruction& instruction);
    void count_uses(const metadata::MethodBody& body);
    void find_settled(const metadata::MethodBody& body);
    bool can_stay_unmade(const Slot& slot, const Value& value) const;
    void declare_argument(Slot& slot, ir::Expr* value);
    void declare_local(Slot& slot, const ClrType* type, std::string_view name);

    Writer& writer_;
    std::vector<Slot> arguments_;
    std::vector<Slot> locals_;
    ir::Variable* constructed_ = nullptr;
};

} // namespace cudafy::import
