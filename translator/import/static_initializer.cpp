#include "import/static_initializer.h"

#include "ir/builder.h"
#include "metadata/method_body.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace cudafy::import {
namespace {

using metadata::Instruction;
using metadata::Opcode;

constexpr std::uint64_t max_rows = 1 << 16;
constexpr std::uint64_t max_literal_bytes = std::uint64_t{1} << 24;

struct Known;

struct KnownArray {
    InitialValue value;
    const ir::Type* element = nullptr;
    // Code that we do not follow has had the chance to change its elements.
    bool is_spoiled = false;
    // Of an array of arrays or strings.
    std::vector<Known> rows;
};

// At most one member is set; none means unknown.
struct Known {
    ir::Expr* number = nullptr;
    std::shared_ptr<KnownArray> array;
    std::optional<std::u16string> text;
    Token data_field;
    // A method's address, or a delegate for it.
    const Method* method = nullptr;
};

// What comes from there on may run any number of times.
std::size_t first_branch_target(const metadata::MethodBody& body) {
    std::uint32_t first = body.code_size;
    for (const Instruction& instruction : body.instructions) {
        const metadata::OperandKind kind = metadata::opcode_info(instruction.opcode).operand;
        if (!instruction.targets.empty()) {
            first = std::min(first, std::ranges::min(instruction.targets));
        } else if (kind == metadata::OperandKind::Target || kind == metadata::OperandKind::ShortTarget) {
            first = std::min(first, static_cast<std::uint32_t>(instruction.operand));
        }
    }
    return body.index_of(first);
}

// Follows the straight start of the constructor. A field that is stored after that counts as computed.
class Reader {
public:
    Reader(const ClrType& type, TypeSystem& types, Members& members, Layouts& layouts, ir::Program& program)
        : type_(type), assembly_(*type.definition.assembly), types_(types), members_(members), layouts_(layouts),
          build_(program) {}

    std::map<Token, InitialValue> read(const metadata::MethodBody& body) {
        const std::size_t end = first_branch_target(body);
        std::size_t next = 0;
        try {
            while (next < end && step(body.instructions[next])) {
                ++next;
            }
        } catch (const Refusal&) {
            // What a device cannot hold is of no interest here; the rest is treated as computed.
            skip(std::exchange(stack_, {}), false);
        }
        for (const Instruction& later : std::span(body.instructions).subspan(next)) {
            if (later.opcode == Opcode::Stsfld || later.opcode == Opcode::Ldsflda) {
                fields_.erase(own_field(later.token));
            }
            spoil_what_is_reached(later, {type_.arguments, {}});
        }
        skip(stack_, false);
        return results();
    }

private:
    Token own_field(Token token) {
        const FieldRef field = members_.resolve_field(assembly_, token, {type_.arguments, {}});
        return field.owner == &type_ ? field.definition.token : Token();
    }

    // Code that we do not follow may change any array whose field it, or anything that it calls, names.
    void spoil_what_is_reached(const Instruction& start, const Generics& generics) {
        std::vector<const Method*> work;
        std::set<Definition> seen;
        const auto visit = [&](const Instruction& instruction, const Generics& arguments) {
            if (instruction.opcode == Opcode::Ldsfld || instruction.opcode == Opcode::Ldsflda) {
                const auto known =
                    fields_.find(members_.resolve_field(assembly_, instruction.token, arguments).definition.token);
                if (known != fields_.end()) {
                    skip({known->second}, false);
                }
            } else if (instruction.opcode == Opcode::Call || instruction.opcode == Opcode::Callvirt ||
                       instruction.opcode == Opcode::Newobj || instruction.opcode == Opcode::Ldftn) {
                const Method* callee = members_.resolve_method(assembly_, instruction.token, arguments);
                if (callee->definition.assembly == &assembly_ && seen.insert(callee->definition).second &&
                    assembly_.file->method_def(callee->definition.token).has_body()) {
                    work.push_back(callee);
                }
            }
        };
        visit(start, generics);
        while (!work.empty()) {
            const Method* method = work.back();
            work.pop_back();
            for (const Instruction& instruction :
                 metadata::read_method_body(*assembly_.file, method->definition.token).instructions) {
                visit(instruction, method->generics());
            }
        }
    }

    std::vector<Known> pop(std::size_t count) {
        if (count > stack_.size()) {
            invalid_il("the stack is too short");
        }
        std::vector<Known> popped(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return popped;
    }

    void skip(const std::vector<Known>& operands, bool pushes) {
        for (const Known& operand : operands) {
            if (operand.array) {
                operand.array->is_spoiled = true;
            }
        }
        stack_.resize(stack_.size() + (pushes ? 1 : 0));
    }

    Known new_array(const ClrType* element, const std::vector<Known>& lengths) {
        auto array = std::make_shared<KnownArray>();
        std::uint64_t count = 1;
        for (const Known& length : lengths) {
            if (!length.number || !length.number->type->is_integer() || length.number->bits < 0 ||
                length.number->bits > INT32_MAX || (count *= length.number->bits) > INT32_MAX) {
                return {};
            }
            array->value.lengths.push_back(static_cast<std::int32_t>(length.number->bits));
        }
        if (element->category == Category::Primitive || element->category == Category::Enum) {
            array->element = layouts_.lower(element);
        }
        if (lengths.size() == 1 && count <= max_rows &&
            (element->rank == 1 || element->primitive == ElementType::String)) {
            array->rows.resize(count);
            return {.array = array};
        }
        array->is_spoiled = !array->element || count * array->element->size > max_literal_bytes;
        return {.array = array};
    }

    static std::vector<std::uint8_t>& bytes_of(KnownArray& array) {
        std::size_t size = array.element->size;
        for (const std::int32_t length : array.value.lengths) {
            size *= length;
        }
        return array.value.bytes ? *array.value.bytes : array.value.bytes.emplace(size);
    }

    // Null if the number cannot be had as that type without the device's arithmetic.
    ir::Expr* number_as(const Known& known, const ir::Type* type) {
        const bool fits =
            known.number && (type->is_float() || (type->is_integral() && known.number->type->is_integral()));
        return fits ? build_.convert(type, known.number) : nullptr;
    }

    // The operands are the array, its indices and the value.
    void store_element(const std::vector<Known>& operands) {
        KnownArray* array = operands.front().array.get();
        if (const ir::Expr* index = operands[1 % operands.size()].number;
            array && index && static_cast<std::uint64_t>(index->bits) < array->rows.size()) {
            array->rows[index->bits] = operands.back();
            return;
        }
        const ir::Expr* value =
            array && array->element && !array->is_spoiled ? number_as(operands.back(), array->element) : nullptr;
        if (!value || operands.size() != array->value.lengths.size() + 2) {
            return skip(operands, false);
        }
        std::size_t at = 0;
        for (std::size_t i = 0; i < array->value.lengths.size(); ++i) {
            const ir::Expr* index = operands[i + 1].number;
            if (!index || index->bits < 0 || index->bits >= array->value.lengths[i]) {
                return skip(operands, false);
            }
            at = at * array->value.lengths[i] + index->bits;
        }
        std::memcpy(bytes_of(*array).data() + at * value->type->size, &value->bits, value->type->size);
    }

    void call(const Instruction& instruction) {
        const Method& method = *members_.resolve_method(assembly_, instruction.token, {type_.arguments, {}});
        const bool constructs = instruction.opcode == Opcode::Newobj;
        const auto operands =
            pop(method.signature.parameters.size() + (method.signature.has_this && !constructs ? 1 : 0));
        if (method.owner->kind == ClrKind::Array && constructs) {
            return stack_.push_back(operands.size() == method.owner->rank ? new_array(method.owner->element, operands)
                                                                          : Known{});
        }
        if (method.owner->kind == ClrKind::Array && method.name == "Set" && !operands.empty()) {
            return store_element(operands);
        }
        if (method.owner->category == Category::Delegate && constructs && operands.size() == 2) {
            return stack_.push_back({.method = operands[1].method});
        }
        if (method.owner->full_name == "System.Array" && method.name == "Empty" && method.type_arguments.size() == 1) {
            return stack_.push_back(new_array(method.type_arguments[0], {{build_.integer(0)}}));
        }
        if (method.name == "InitializeArray" && operands.size() == 2 && operands[0].array &&
            operands[0].array->element && !operands[0].array->is_spoiled && operands[1].data_field) {
            std::vector<std::uint8_t>& bytes = bytes_of(*operands[0].array);
            std::ranges::copy(assembly_.file->field_data(operands[1].data_field, bytes.size()), bytes.begin());
            return;
        }
        if (method.definition && !method.definition.is_standin()) {
            spoil_what_is_reached(instruction, {type_.arguments, {}});
            // The method may assign any field that is not readonly.
            std::erase_if(fields_, [&](const auto& entry) {
                return method.owner == &type_ && !assembly_.file->field(entry.first).is_init_only() &&
                       !entry.second.array;
            });
        }
        skip(operands, constructs || method.signature.result->primitive != ElementType::Void);
    }

    void arithmetic(ir::Op op) {
        const auto operands = pop(2);
        ir::Expr* left = operands[0].number;
        ir::Expr* right = operands[1].number;
        const bool known = left && right && left->type == ir::int_type() && right->type == ir::int_type() &&
                           (op != ir::Op::Divide || right->bits > 0) &&
                           (op != ir::Op::ShiftLeft || (right->bits >= 0 && right->bits < 32));
        stack_.push_back({known ? build_.binary(op, left, right) : nullptr});
    }

    void convert(ir::TypeKind through, ir::TypeKind to) {
        Known known = pop(1)[0];
        if (known.number && known.number->type == ir::int_type()) {
            known.number = build_.convert(ir::scalar_type(through), known.number);
        }
        stack_.push_back({number_as(known, ir::scalar_type(to))});
    }

    bool step(const Instruction& instruction) {
        using ir::TypeKind;
        const auto push_number = [&](TypeKind kind) {
            stack_.push_back({build_.constant(ir::scalar_type(kind), instruction.operand)});
        };
        switch (instruction.opcode) {
        case Opcode::LdcI4: push_number(TypeKind::Int32); break;
        case Opcode::LdcI8: push_number(TypeKind::Int64); break;
        case Opcode::LdcR4: push_number(TypeKind::Float32); break;
        case Opcode::LdcR8: push_number(TypeKind::Float64); break;
        case Opcode::Ldstr: stack_.push_back({.text = assembly_.file->user_string(instruction.token)}); break;
        case Opcode::Ldtoken:
            stack_.push_back(
                {.data_field = instruction.token.table() == metadata::Table::Field ? instruction.token : Token()});
            break;
        case Opcode::Dup: {
            const Known top = pop(1)[0];
            stack_.insert(stack_.end(), 2, top);
            break;
        }
        case Opcode::Ldftn: {
            const Method* method = members_.resolve_method(assembly_, instruction.token, {type_.arguments, {}});
            const bool has_state = method->signature.has_this && !method->owner->full_name.ends_with("+<>c") &&
                                   !method->owner->full_name.ends_with("+_Closure$__");
            spoil_what_is_reached(instruction, {type_.arguments, {}});
            stack_.push_back({.method = has_state ? nullptr : method});
            break;
        }
        case Opcode::ConvI8: convert(TypeKind::Int32, TypeKind::Int64); break;
        case Opcode::ConvU8: convert(TypeKind::UInt32, TypeKind::Int64); break;
        case Opcode::Add: arithmetic(ir::Op::Add); break;
        case Opcode::Sub: arithmetic(ir::Op::Subtract); break;
        case Opcode::Mul: arithmetic(ir::Op::Multiply); break;
        case Opcode::Div: arithmetic(ir::Op::Divide); break;
        case Opcode::Shl: arithmetic(ir::Op::ShiftLeft); break;
        case Opcode::Newarr: {
            const ClrType* element = types_.resolve(assembly_, instruction.token, {type_.arguments, {}});
            stack_.push_back(new_array(element, pop(1)));
            break;
        }
        case Opcode::Ldsfld: {
            const auto known = fields_.find(own_field(instruction.token));
            stack_.push_back(known != fields_.end() ? known->second : Known{});
            break;
        }
        case Opcode::Ldsflda:
            fields_.erase(own_field(instruction.token));
            stack_.emplace_back();
            break;
        case Opcode::Stsfld: store_field(own_field(instruction.token), pop(1)[0]); break;
        case Opcode::Call:
        case Opcode::Callvirt:
        case Opcode::Newobj: call(instruction); break;
        default: return step_other(instruction);
        }
        return true;
    }

    void store_field(Token field, const Known& value) {
        if (!field) {
            return skip({value}, false);
        }
        fields_[field] = value;
    }

    bool step_other(const Instruction& instruction) {
        const metadata::OpcodeInfo& info = metadata::opcode_info(instruction.opcode);
        if (info.flow != metadata::Flow::Next && info.flow != metadata::Flow::Prefix) {
            return false;
        }
        if (info.name.starts_with("stelem")) {
            store_element(pop(3));
        } else {
            skip(pop(info.pops), info.pushes != 0);
        }
        return true;
    }

    // None unless all are literals.
    static std::vector<std::vector<std::uint8_t>> literal_rows(const KnownArray& array) {
        std::vector<std::vector<std::uint8_t>> rows;
        for (const Known& row : array.is_spoiled ? std::span<const Known>() : array.rows) {
            if (row.text) {
                const auto* bytes = reinterpret_cast<const std::uint8_t*>(row.text->data());
                rows.emplace_back(bytes, bytes + row.text->size() * sizeof(char16_t));
            } else if (row.array && row.array->element && !row.array->is_spoiled &&
                       (row.array->value.bytes || row.array->value.lengths[0] == 0)) {
                rows.push_back(bytes_of(*row.array));
            } else {
                return {};
            }
        }
        return rows;
    }

    std::map<Token, InitialValue> results() {
        std::map<Token, InitialValue> values;
        for (const auto& [token, known] : fields_) {
            const ClrType* type = members_.field(&type_, {&assembly_, token}).type;
            if (known.array) {
                values[token] = {known.array->value.lengths,
                                 known.array->is_spoiled ? std::nullopt : known.array->value.bytes};
                values[token].rows = literal_rows(*known.array);
                // One with no elements may be Array.Empty.
                values[token].is_its_own =
                    std::ranges::count(values[token].lengths, 0) == 0 &&
                    std::ranges::count(fields_, known.array, [](const auto& field) { return field.second.array; }) == 1;
            } else if (known.method) {
                values[token].target = known.method;
            } else if (known.text) {
                values[token].text = known.text;
            } else if (type->category == Category::Primitive || type->category == Category::Enum) {
                if (const ir::Expr* number = number_as(known, layouts_.lower(type))) {
                    std::memcpy(values[token].bytes.emplace(number->type->size).data(), &number->bits,
                                number->type->size);
                }
            }
        }
        return values;
    }

    const ClrType& type_;
    LoadedAssembly& assembly_;
    TypeSystem& types_;
    Members& members_;
    Layouts& layouts_;
    ir::Builder build_;
    std::vector<Known> stack_;
    std::map<Token, Known> fields_;
};

} // namespace

std::map<Token, InitialValue> read_static_initializer(const ClrType& type, TypeSystem& types, Members& members,
                                                      Layouts& layouts, ir::Program& program) {
    const metadata::Assembly& file = type.definition.file();
    for (const Token member : file.find_members(type.definition.token, ".cctor")) {
        if (member.table() == metadata::Table::MethodDef && file.method_def(member).has_body()) {
            return Reader(type, types, members, layouts, program).read(metadata::read_method_body(file, member));
        }
    }
    return {};
}

} // namespace cudafy::import
