#include "ir/builder.h"
#include "lower/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// As the calling convention has it: `a` and `aLen0`.
std::string part_name(const Variable& whole, const Field& field) {
    if (whole.type->is_array() && field.index <= whole.type->rank) {
        return field.index == 0 || whole.name.empty() ? whole.name
                                                      : whole.name + "Len" + std::to_string(field.index - 1);
    }
    const std::string name = field.name.substr(std::min(field.name.find_first_not_of('_'), field.name.size()));
    return whole.is_named ? whole.name + "_" + name : name;
}

// The variable's own field that a FieldAddress names, also by way of a base class; null for any other node.
const Field* field_of_variable(const Expr& node) {
    if (node.op != Op::FieldAddress) {
        return nullptr;
    }
    const Expr& holder = *node.operands[0];
    if (holder.op != Op::BitCast || holder.operands[0]->op != Op::AddressOf) {
        return holder.op == Op::AddressOf ? node.field : nullptr;
    }
    const std::vector<Field>& fields = holder.operands[0]->variable->type->fields;
    const auto own = std::ranges::find(fields, node.field->offset, &Field::offset);
    return own != fields.end() && own->type == node.field->type && own->count == node.field->count ? &*own : nullptr;
}

class StructSplitter {
public:
    StructSplitter(Program& program, Function& function)
        : program_(program), function_(function), build_(program), parts_(function.variables.size()) {}

    bool run() {
        if (!choose()) {
            return false;
        }
        rewrite(function_, [&](Expr* node) { return replace(node); });
        for (Block* block : function_.blocks) {
            for (const Statement& statement : std::exchange(block->statements, {})) {
                if (statement.assigns() && is_split(statement.variable)) {
                    split_assignment(statement, block->statements);
                } else {
                    block->statements.push_back(statement);
                }
            }
        }
        return true;
    }

private:
    bool is_split(const Variable* variable) const {
        return variable->id < parts_.size() && !parts_[variable->id].empty();
    }

    bool choose() {
        // A variable whose address is used for more than reaching a field has to stay in one piece.
        std::vector<int> loose_addresses(parts_.size());
        for_each_node(function_, [&](const Expr& node) {
            if (node.op == Op::AddressOf) {
                ++loose_addresses[node.variable->id];
            } else if (field_of_variable(node)) {
                --loose_addresses[address_root(node).variable->id];
            }
        });
        bool any = false;
        for (std::size_t id = 0; id < parts_.size(); ++id) {
            const Variable& whole = *function_.variables[id];
            if (!(whole.type->dissolves || whole.dissolves) || whole.stays_whole || whole.count != 0 ||
                loose_addresses[id] != 0 || (whole.is_pinned && !whole.type->is_array())) {
                continue;
            }
            for (const Field& field : whole.type->fields) {
                Variable* part = program_.new_variable(function_, field.type, part_name(whole, field));
                part->is_named = part->is_pinned = whole.is_pinned;
                parts_[id].push_back(part);
                any = true;
            }
        }
        return any;
    }

    Expr* replace(Expr* node) {
        if (node->op == Op::Get && is_split(node->variable)) {
            std::vector<Expr*> values;
            for (Variable* part : parts_[node->variable->id]) {
                values.push_back(build_.get(part));
            }
            return build_.make(Op::MakeStruct, node->type, values);
        }
        if (const Field* field = field_of_variable(*node); field && is_split(address_root(*node).variable)) {
            return build_.address_of(parts_[address_root(*node).variable->id][field->index]);
        }
        return build_.fold(node);
    }

    void split_assignment(const Statement& statement, std::vector<Statement>& out) {
        const std::vector<Variable*>& parts = parts_[statement.variable->id];
        const auto hold = [&](Expr* value, std::string name) {
            Variable* temporary = program_.new_variable(function_, value->type, std::move(name));
            temporary->stays_whole = true;
            out.push_back(assignment(temporary, value, statement.location));
            return build_.get(temporary);
        };
        Expr* value = statement.value;
        if (value->op != Op::MakeStruct && !value->is_constant()) {
            value = hold(value, statement.variable->name);
        }
        // Every field is read before any is assigned, as one may be made from another.
        std::vector<Expr*> fields;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Expr* field = value->op == Op::MakeStruct ? value->operands[i] : build_.member(build_.clone(value), i);
            const bool is_affected = std::any_of(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(i),
                                                 [&](const Variable* part) { return mentions(*field, part); });
            fields.push_back(is_affected ? hold(field, {}) : field);
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            out.push_back(assignment(parts[i], fields[i], statement.location, statement.zeroing));
        }
    }

    Program& program_;
    Function& function_;
    Builder build_;
    std::vector<std::vector<Variable*>> parts_;
};

} // namespace

bool split_structs(Program& program, Function& function) {
    return StructSplitter(program, function).run();
}

} // namespace cudafy::passes
