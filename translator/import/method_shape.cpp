#include "import/method_shape.h"

#include "clr/refuse.h"
#include "metadata/signature.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using metadata::Flow;
using metadata::Instruction;
using metadata::MethodBody;
using metadata::Opcode;

Token without_instantiation(const metadata::Assembly& file, Token method) {
    return method.table() == metadata::Table::MethodSpec ? file.method_spec(method).method : method;
}

void count_operands(const Definition& method, const Instruction& instruction, InstructionShape& shape) {
    const metadata::OpcodeInfo& info = metadata::opcode_info(instruction.opcode);
    if (info.pops != metadata::varies) {
        shape.pops = static_cast<std::uint8_t>(info.pops);
        shape.pushes = static_cast<std::uint8_t>(info.pushes);
        return;
    }
    const bool returns = instruction.opcode == Opcode::Ret;
    const metadata::MethodSig signature = metadata::method_signature(
        method.file(), returns ? method.token : without_instantiation(method.file(), instruction.token));
    const std::uint32_t results = signature.result.kind == metadata::ElementType::Void ? 0 : 1;
    const bool constructs = instruction.opcode == Opcode::Newobj;
    const std::size_t operands = signature.parameters.size() + (signature.has_this && !constructs ? 1 : 0) +
                                 (instruction.opcode == Opcode::Calli ? 1 : 0);
    shape.pops = returns ? results : static_cast<std::uint32_t>(operands);
    shape.pushes = returns ? 0 : constructs ? 1 : results;
}

template <typename Visit>
void for_each_target(const MethodBody& body, const Instruction& instruction, Visit visit) {
    const Flow flow = metadata::opcode_info(instruction.opcode).flow;
    if (instruction.opcode == Opcode::Switch) {
        for (const std::uint32_t target : instruction.targets) {
            visit(body.index_of(target));
        }
    } else if (flow == Flow::Branch || flow == Flow::ConditionalBranch) {
        visit(body.index_of(static_cast<std::uint32_t>(instruction.operand)));
    }
}

bool falls_through(const Instruction& instruction) {
    const Flow flow = metadata::opcode_info(instruction.opcode).flow;
    return flow != Flow::Branch && flow != Flow::Return && flow != Flow::Throw;
}

void find_depths(const Definition& method, const MethodBody& body, MethodShape& shape) {
    std::vector<bool> reached(body.instructions.size());
    std::vector<std::size_t> work;
    const auto reach = [&](std::size_t index, std::uint32_t depth) {
        if (index >= reached.size() || (reached[index] && shape.instructions[index].depth != depth)) {
            invalid_il("paths meet with stacks of different depths");
        }
        if (!reached[index]) {
            reached[index] = true;
            shape.instructions[index].depth = depth;
            work.push_back(index);
        }
    };
    reach(0, 0);
    for (const metadata::ExceptionClause& clause : body.clauses) {
        const bool takes_exception =
            clause.kind == metadata::ClauseKind::Catch || clause.kind == metadata::ClauseKind::Filter;
        reach(body.index_of(clause.handler_begin), takes_exception ? 1 : 0);
        if (clause.kind == metadata::ClauseKind::Filter) {
            reach(body.index_of(clause.filter_begin), 1);
        }
        for (const std::uint32_t edge : {clause.try_begin, clause.try_end}) {
            if (edge != body.code_size) {
                shape.instructions[body.index_of(edge)].starts_block = true;
            }
        }
    }
    while (!work.empty()) {
        const std::size_t index = work.back();
        work.pop_back();
        const Instruction& instruction = body.instructions[index];
        InstructionShape& own = shape.instructions[index];
        count_operands(method, instruction, own);
        if (own.pops > own.depth) {
            invalid_il("an instruction takes more than the stack holds");
        }
        const std::uint32_t after = instruction.opcode == Opcode::Leave ? 0 : own.depth - own.pops + own.pushes;
        for_each_target(body, instruction, [&](std::size_t target) {
            reach(target, after);
            shape.instructions[target].starts_block = true;
            shape.loops_carry_values |= target <= index && after != 0;
        });
        if (falls_through(instruction)) {
            reach(index + 1, after);
        }
    }
}

// The compiler fills an interpolated string in statements of its own, before the expression that uses it.
int handler_balance(const metadata::Assembly& file, const Instruction& instruction) {
    if (instruction.token.table() != metadata::Table::MemberRef ||
        metadata::opcode_info(instruction.opcode).flow != Flow::Call) {
        return 0;
    }
    const metadata::MemberRef callee = file.member_ref(instruction.token);
    if (callee.parent.table() != metadata::Table::TypeRef ||
        file.type_ref(callee.parent).name != "DefaultInterpolatedStringHandler") {
        return 0;
    }
    return callee.name == "ToStringAndClear" ? 1 : callee.name == ".ctor" ? -1 : 0;
}

void find_throws(const metadata::Assembly& file, const MethodBody& body, MethodShape& shape) {
    // For each instruction, the earliest one that branches to it.
    std::vector<std::size_t> first_source(body.instructions.size(), body.instructions.size());
    for (std::size_t index = 0; index < body.instructions.size(); ++index) {
        for_each_target(body, body.instructions[index],
                        [&](std::size_t target) { first_source[target] = std::min(first_source[target], index); });
    }
    for (std::size_t end = 2; end <= body.instructions.size(); ++end) {
        const std::size_t maker = end - 2;
        const InstructionShape& thrower = shape.instructions[end - 1];
        if (body.instructions[end - 1].opcode != Opcode::Throw || thrower.starts_block || thrower.depth == 0 ||
            metadata::opcode_info(body.instructions[maker].opcode).flow != Flow::Call ||
            body.instructions[maker].opcode == Opcode::Calli) {
            continue;
        }
        // Back to where the operand's evaluation begins, with no way in but through the start.
        std::size_t start = maker;
        std::size_t earliest_entry = maker;
        int open_handlers = 0;
        for (; start > 0; --start) {
            open_handlers += handler_balance(file, body.instructions[start]);
            if (shape.instructions[start].depth < thrower.depth && start <= earliest_entry && open_handlers <= 0) {
                break;
            }
            earliest_entry = std::min(earliest_entry, first_source[start]);
        }
        shape.instructions[start].thrown_by = static_cast<std::uint32_t>(maker) + 1;
    }
}

} // namespace

std::vector<std::size_t> argument_starts(const MethodShape& shape, std::size_t call) {
    const InstructionShape& at_call = shape.instructions[call];
    std::vector<std::size_t> starts{call};
    // An argument's code starts where the stack last had only what lies below it.
    for (std::uint32_t taken = 1; taken <= at_call.pops; ++taken) {
        std::size_t start = starts.front();
        while (start > 0 && shape.instructions[start].depth > at_call.depth - taken) {
            --start;
        }
        starts.insert(starts.begin(), start);
    }
    return starts;
}

MethodShape find_shape(const Definition& method, const MethodBody& body) {
    MethodShape shape{std::vector<InstructionShape>(body.instructions.size())};
    find_depths(method, body, shape);
    find_throws(method.file(), body, shape);
    return shape;
}

} // namespace cudafy::import
