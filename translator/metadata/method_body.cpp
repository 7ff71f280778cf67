#include "metadata/method_body.h"

#include "metadata/limits.h"
#include "metadata/pe_image.h"
#include "support/error.h"

#include <algorithm>
#include <array>
#include <bit>

namespace cudafy::metadata {
namespace {

constexpr std::uint8_t two_byte_prefix = 0xFE;
constexpr unsigned format_mask = 3;
constexpr unsigned tiny_format = 2;
constexpr unsigned fat_format = 3;
constexpr unsigned has_sections_flag = 0x08;
constexpr unsigned init_locals_flag = 0x10;
constexpr unsigned exception_section = 0x01;
constexpr unsigned fat_section = 0x40;
constexpr unsigned more_sections = 0x80;
constexpr std::size_t fat_header_size = 12;
constexpr std::size_t data_header_size = 4;

struct Encoding {
    bool is_valid = false;
    Opcode opcode = Opcode::Nop;
    OperandKind operand = OperandKind::None;
    std::int8_t implied = 0;
};

constexpr std::size_t slot_of(unsigned encoding) {
    return encoding & 0x2FF;
}

constexpr auto encodings = [] {
    std::array<Encoding, slot_of(0xFEFF) + 1> table;
#define CUDAFY_OPCODE(enumerator, encoding, name, operand, ...)                                                        \
    table[slot_of(encoding)] = {true, Opcode::enumerator, OperandKind::operand};
#define CUDAFY_SHORT_FORM(enumerator, encoding, name, operand, implied)                                                \
    table[slot_of(encoding)] = {true, Opcode::enumerator, OperandKind::operand, implied};
#include "metadata/opcodes.def"
    return table;
}();

bool is_valid_token(const Assembly& assembly, OperandKind kind, Token token) {
    const Table table = token.table();
    if (kind == OperandKind::String) {
        return table == Table::UserString;
    }
    if (!token || token.row() > assembly.rows(table).size()) {
        return false;
    }
    switch (table) {
    case Table::TypeDef:
    case Table::TypeRef:
    case Table::TypeSpec: return kind == OperandKind::Type || kind == OperandKind::Member;
    case Table::Field: return kind == OperandKind::Field || kind == OperandKind::Member;
    case Table::MethodDef:
    case Table::MethodSpec: return kind == OperandKind::Method || kind == OperandKind::Member;
    case Table::MemberRef:
        return kind == OperandKind::Member ||
               kind == (assembly.member_ref(token).is_field() ? OperandKind::Field : OperandKind::Method);
    case Table::StandAloneSig: return kind == OperandKind::Signature;
    default: return false;
    }
}

// `distance` counts from `base`.
std::uint32_t branch_target(const ByteView& code, std::size_t base, std::int32_t distance) {
    const std::int64_t target = static_cast<std::int64_t>(base) + distance;
    if (target < 0 || target >= static_cast<std::int64_t>(code.size())) {
        code.damaged("a branch leaves its method");
    }
    return static_cast<std::uint32_t>(target);
}

template <typename Distance>
std::uint32_t read_target(ByteView& code) {
    const auto distance = code.read<Distance>();
    return branch_target(code, code.position(), distance);
}

std::vector<std::uint32_t> read_switch(ByteView& code) {
    ByteView distances = code.take(code.read<std::uint32_t>() * sizeof(std::int32_t));
    std::vector<std::uint32_t> targets;
    while (!distances.at_end()) {
        targets.push_back(branch_target(code, code.position(), distances.read<std::int32_t>()));
    }
    return targets;
}

void read_operand(const Assembly& assembly, ByteView& code, const Encoding& encoding, Instruction& instruction) {
    switch (encoding.operand) {
    case OperandKind::None: instruction.operand = std::int64_t{encoding.implied}; break;
    case OperandKind::Int8: instruction.operand = std::int64_t{code.read<std::int8_t>()}; break;
    case OperandKind::UInt8: instruction.operand = code.read<std::uint8_t>(); break;
    case OperandKind::UInt16: instruction.operand = code.read<std::uint16_t>(); break;
    case OperandKind::Int32: instruction.operand = code.read<std::int32_t>(); break;
    case OperandKind::Int64: instruction.operand = code.read<std::int64_t>(); break;
    case OperandKind::Float32:
        instruction.operand = code.read<std::uint32_t>();
        instruction.real = std::bit_cast<float>(static_cast<std::uint32_t>(instruction.operand));
        break;
    case OperandKind::Float64:
        instruction.operand = code.read<std::int64_t>();
        instruction.real = std::bit_cast<double>(instruction.operand);
        break;
    case OperandKind::ShortTarget: instruction.operand = read_target<std::int8_t>(code); break;
    case OperandKind::Target: instruction.operand = read_target<std::int32_t>(code); break;
    case OperandKind::Switch: instruction.targets = read_switch(code); break;
    default:
        instruction.token = Token(code.read<std::uint32_t>());
        if (!is_valid_token(assembly, encoding.operand, instruction.token)) {
            code.damaged_at(instruction.offset,
                            fmt::format("{} cannot take the token 0x{:08X}", opcode_info(encoding.opcode).name,
                                        instruction.token.value));
        }
    }
}

std::vector<Instruction> decode(const Assembly& assembly, ByteView code) {
    std::vector<Instruction> instructions;
    instructions.reserve(code.size() / 2);
    while (!code.at_end()) {
        Instruction& instruction = instructions.emplace_back();
        instruction.offset = static_cast<std::uint32_t>(code.position());
        unsigned bits = code.read<std::uint8_t>();
        if (bits == two_byte_prefix) {
            bits = bits << 8 | code.read<std::uint8_t>();
        }
        const Encoding& encoding = encodings[slot_of(bits)];
        if (!encoding.is_valid) {
            code.damaged_at(instruction.offset, fmt::format("0x{:02X} is not an IL opcode", bits));
        }
        instruction.opcode = encoding.opcode;
        read_operand(assembly, code, encoding, instruction);
        instruction.end = static_cast<std::uint32_t>(code.position());
    }
    return instructions;
}

void check_control_flow(const MethodBody& body, const ByteView& code) {
    for (const Instruction& instruction : body.instructions) {
        const auto check = [&](std::int64_t target) {
            if (body.index_of(static_cast<std::uint32_t>(target)) == body.instructions.size()) {
                code.damaged_at(instruction.offset, "a branch goes into the middle of an instruction");
            }
        };
        if (opcode_info(instruction.opcode).operand == OperandKind::Target) {
            check(instruction.operand);
        }
        std::ranges::for_each(instruction.targets, check);
    }
    const Flow last = body.instructions.empty() ? Flow::Next : opcode_info(body.instructions.back().opcode).flow;
    if (last != Flow::Branch && last != Flow::Return && last != Flow::Throw) {
        code.damaged_at(code.size(), "control runs off the end of a method");
    }
}

// The small and the fat form differ in the widths of their fields.
template <typename Offset, typename Length>
ExceptionClause read_clause(const Assembly& assembly, const MethodBody& body, ByteView& section) {
    const auto is_start = [&](std::uint32_t offset) { return body.index_of(offset) != body.instructions.size(); };
    const auto read_range = [&](std::uint32_t& begin, std::uint32_t& end) {
        begin = section.read<Offset>();
        end = begin + section.read<Length>();
        if (end <= begin || !is_start(begin) || !(is_start(end) || end == body.code_size)) {
            section.damaged("an exception clause does not cover whole instructions");
        }
    };
    const std::uint32_t kind = section.read<Offset>();
    if (kind > 4 || kind == 3) {
        section.damaged("an exception clause is of no known kind");
    }
    ExceptionClause clause{.kind = static_cast<ClauseKind>(kind)};
    read_range(clause.try_begin, clause.try_end);
    read_range(clause.handler_begin, clause.handler_end);
    const auto extra = section.read<std::uint32_t>();
    if (clause.kind == ClauseKind::Catch) {
        clause.catch_type = Token(extra);
        if (!is_valid_token(assembly, OperandKind::Type, clause.catch_type)) {
            section.damaged("a catch clause names no type");
        }
    } else if (clause.kind == ClauseKind::Filter) {
        clause.filter_begin = extra;
        if (!is_start(extra)) {
            section.damaged("an exception filter does not start at an instruction");
        }
    }
    return clause;
}

void read_sections(const Assembly& assembly, ByteView bytes, MethodBody& body) {
    for (bool more = true; more;) {
        bytes.align(4);
        const auto header = bytes.read<std::uint32_t>();
        const bool is_fat = (header & fat_section) != 0;
        const std::size_t size = is_fat ? header >> 8 : header >> 8 & 0xFF;
        more = (header & more_sections) != 0;
        if ((header & exception_section) == 0) {
            bytes.skip(size - data_header_size);
            continue;
        }
        // Compilers disagree on whether the size counts the header; rounding down suits both.
        for (std::size_t count = size / (is_fat ? 24 : 12); count > 0; --count) {
            body.clauses.push_back(is_fat ? read_clause<std::uint32_t, std::uint32_t>(assembly, body, bytes)
                                          : read_clause<std::uint16_t, std::uint8_t>(assembly, body, bytes));
        }
    }
}

} // namespace

std::size_t MethodBody::index_of(std::uint32_t offset) const {
    const auto found = std::ranges::lower_bound(instructions, offset, {}, &Instruction::offset);
    const bool exists = found != instructions.end() && found->offset == offset;
    return exists ? static_cast<std::size_t>(found - instructions.begin()) : instructions.size();
}

MethodBody read_method_body(const Assembly& assembly, Token method) {
    const MethodDef row = assembly.method_def(method);
    if (!row.has_body()) {
        assembly.damaged(method, fmt::format("the method '{}' has no IL", row.name));
    }
    ByteView bytes = assembly.image().at_address(row.rva);
    MethodBody body;
    bool has_sections = false;
    if ((bytes.peek() & format_mask) == tiny_format) {
        body.max_stack = 8;
        body.code_size = bytes.read<std::uint8_t>() >> 2;
    } else {
        const unsigned flags = bytes.read<std::uint16_t>();
        if ((flags & format_mask) != fat_format || flags >> 12 != fat_header_size / 4) {
            bytes.damaged_at(0, "a method's header is not valid");
        }
        has_sections = (flags & has_sections_flag) != 0;
        body.init_locals = (flags & init_locals_flag) != 0;
        body.max_stack = bytes.read<std::uint16_t>();
        body.code_size = bytes.read<std::uint32_t>();
        body.locals = Token(bytes.read<std::uint32_t>());
    }
    if (body.code_size > max_code_size) {
        bytes.damaged_at(0, fmt::format("a method has more than {} MB of IL", max_code_size >> 20));
    }
    const ByteView code = bytes.take(body.code_size);
    body.instructions = decode(assembly, code);
    check_control_flow(body, code);
    if (has_sections) {
        read_sections(assembly, bytes, body);
    }
    return body;
}

} // namespace cudafy::metadata
