#include "import/body.h"

#include "import/arithmetic.h"
#include "import/dispatch.h"
#include "import/instructions.h"
#include "import/method_shape.h"
#include "import/stack_join.h"
#include "ir/flow.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::ExitKind;
using ir::Op;
using metadata::ClauseKind;
using metadata::ExceptionClause;
using metadata::Flow;
using metadata::Instruction;
using metadata::Opcode;

// Each way out of a try has its own copy of the finally, so nesting multiplies.
constexpr std::size_t max_blocks = 200000;

struct ConditionalBranch {
    Opcode opcode;
    Op op;
    Sign sign;
};

constexpr ConditionalBranch conditional_branches[] = {
    {Opcode::Beq, Op::Equal, Sign::Either},          {Opcode::BneUn, Op::NotEqual, Sign::Unsigned},
    {Opcode::Bge, Op::GreaterOrEqual, Sign::Signed}, {Opcode::BgeUn, Op::GreaterOrEqual, Sign::Unsigned},
    {Opcode::Bgt, Op::Greater, Sign::Signed},        {Opcode::BgtUn, Op::Greater, Sign::Unsigned},
    {Opcode::Ble, Op::LessOrEqual, Sign::Signed},    {Opcode::BleUn, Op::LessOrEqual, Sign::Unsigned},
    {Opcode::Blt, Op::Less, Sign::Signed},           {Opcode::BltUn, Op::Less, Sign::Unsigned}};

// The method itself, or one copy of a finally handler.
struct Region {
    const ExceptionClause* clause = nullptr;
    // Where the handler goes on.
    ir::Block* after = nullptr;
};

struct Entry {
    ir::Block* block = nullptr;
    StackJoin stack;
};

class BodyImporter {
public:
    BodyImporter(Writer& writer, const Method& method, const metadata::MethodBody& body,
                 std::span<ir::Expr* const> arguments)
        : writer_(writer), method_(method), body_(body), shape_(find_shape(method.definition, body)),
          locals_(writer, method, body, arguments), instructions_(writer, locals_, method), regions_(1) {
        if (const metadata::Pdb* pdb = writer.assembly.pdb()) {
            points_ = pdb->sequence_points(method.definition.token);
            std::erase_if(points_, [](const metadata::SequencePoint& point) { return point.is_hidden(); });
        }
    }

    void run() {
        refuse_catches();
        writer_.finish(ir::jump_to(edge_to(0)));
        // In the order of the IL, so that all the ways into a block are mostly known before it is read.
        while (!work_.empty()) {
            const Key key = *work_.begin();
            work_.erase(work_.begin());
            import_block(key);
        }
    }

private:
    // An instruction's index and a region's.
    using Key = std::pair<std::size_t, std::size_t>;

    void locate(std::uint32_t offset) {
        const auto after = std::ranges::upper_bound(points_, offset, {}, &metadata::SequencePoint::offset);
        if (!points_.empty()) {
            const metadata::SequencePoint& point = after == points_.begin() ? *after : *(after - 1);
            writer_.location = {writer_.context.program.keep_bytes(point.document), point.line, point.column};
        }
    }

    void refuse_catches() {
        for (const ExceptionClause& clause : body_.clauses) {
            if (clause.kind == ClauseKind::Catch || clause.kind == ClauseKind::Filter) {
                locate(clause.kind == ClauseKind::Filter ? clause.filter_begin : clause.handler_begin);
                writer_.add(Refusal{Problem::Catch, "An exception cannot be caught on a device"});
            }
        }
    }

    ir::Block* new_block(std::uint32_t order) {
        if (writer_.function.blocks.size() > max_blocks) {
            refuse(Problem::TooLarge, "The method has more than {} blocks", max_blocks);
        }
        return writer_.context.program.new_block(writer_.function, order);
    }

    ir::Block* block_at(std::uint32_t offset, std::size_t region) {
        const Key key{body_.index_of(offset), region};
        if (key.first >= body_.instructions.size()) {
            invalid_il("control leaves the method's code");
        }
        Entry& entry = entries_[key];
        if (!entry.block) {
            entry.block = new_block(offset);
            work_.insert(key);
        }
        return entry.block;
    }

    // Where to go to get to that offset with the stack as it is.
    ir::Block* edge_to(std::uint32_t offset) {
        ir::Block* target = block_at(offset, region_);
        if (stack_.empty()) {
            return target;
        }
        ir::Block* edge = new_block(offset);
        edge->exit = ir::jump_to(target, writer_.location);
        entries_[{body_.index_of(offset), region_}].stack.add(writer_, edge, stack_);
        return edge;
    }

    void import_block(Key key) {
        Entry& entry = entries_[key];
        region_ = key.second;
        writer_.block = entry.block;
        locate(body_.instructions[key.first].offset);
        stack_ = entry.stack.close(writer_, shape_.loops_carry_values);
        for (std::size_t index = key.first; writer_.block; ++index) {
            const Instruction& instruction = body_.instructions[index];
            const InstructionShape& shape = shape_.instructions[index];
            if (index != key.first && shape.starts_block) {
                return writer_.finish(ir::jump_to(edge_to(instruction.offset)));
            }
            locate(instruction.offset);
            if (stack_.size() != shape.depth) {
                invalid_il("paths meet with stacks of different depths");
            }
            if (shape.thrown_by != 0) {
                return fault(body_.instructions[shape.thrown_by - 1]);
            }
            const Values operands(stack_.end() - shape.pops, stack_.end());
            stack_.resize(stack_.size() - shape.pops);
            const Flow flow = metadata::opcode_info(instruction.opcode).flow;
            if (flow == Flow::Next || flow == Flow::Call || flow == Flow::Prefix) {
                stack_.insert(stack_.end(), shape.pushes, import_step(index, operands));
            } else {
                import_exit(instruction, operands);
            }
        }
    }

    Value import_step(std::size_t index, const Values& operands) {
        const Instruction& instruction = body_.instructions[index];
        try {
            // .NET converts an unsigned integer straight to float here; by way of double would round twice.
            if (instruction.opcode == Opcode::ConvRUn && body_.instructions[index + 1].opcode == Opcode::ConvR4) {
                return import_conversion(writer_, ir::scalar_type(ir::TypeKind::Float32), Sign::Unsigned, operands[0]);
            }
            return instructions_.import(instruction, operands);
        } catch (const Refusal& refusal) {
            writer_.add(refusal);
            return {Value::Kind::Poison};
        }
    }

    template <typename Make>
    ir::Expr* or_unknown(const ir::Type* type, Make make) {
        try {
            return make();
        } catch (const Refusal& refusal) {
            writer_.add(refusal);
            return writer_.build.make(Op::Unknown, type, {});
        }
    }

    void fault(const Instruction& maker) {
        const Method& made = *writer_.context.members.resolve_method(writer_.assembly, maker.token, method_.generics());
        ir::Site site = writer_.site((maker.opcode == Opcode::Newobj ? made.owner : made.signature.result)->full_name);
        // Only a lone literal is kept.
        if (const Instruction& before = *(&maker - (maker.offset != 0 ? 1 : 0));
            before.opcode == Opcode::Ldstr && made.signature.parameters.size() == 1 &&
            !shape_.instructions[body_.index_of(maker.offset)].starts_block) {
            site.message = to_utf8(writer_.assembly.file->user_string(before.token));
        }
        fault(std::move(site));
    }

    void fault(ir::Site site) {
        writer_.finish({.kind = ExitKind::Fault, .site = writer_.context.program.keep(std::move(site))});
    }

    ir::Expr* condition_of(const Instruction& instruction, const Values& operands) {
        if (operands.size() == 1) {
            ir::Expr* truth = import_truth(writer_, operands[0]);
            return instruction.opcode == Opcode::Brtrue ? truth : writer_.build.negation(truth);
        }
        const auto* known = std::ranges::find(conditional_branches, instruction.opcode, &ConditionalBranch::opcode);
        return import_comparison(writer_, known->op, known->sign, operands[0], operands[1]);
    }

    void import_branch(const Instruction& instruction, const Values& operands) {
        const auto target = static_cast<std::uint32_t>(instruction.operand);
        ir::Expr* condition = or_unknown(ir::bool_type(), [&] { return condition_of(instruction, operands); });
        if (condition->is_constant()) {
            return writer_.finish(ir::jump_to(edge_to(condition->bits != 0 ? target : instruction.end)));
        }
        writer_.finish({ExitKind::Branch, condition, {edge_to(target), edge_to(instruction.end)}});
    }

    void import_switch(const Instruction& instruction, const Value& selector) {
        ir::Exit exit{ExitKind::Switch,
                      or_unknown(ir::int_type(), [&] { return writer_.read_as(selector, ir::int_type()); })};
        for (const std::uint32_t target : instruction.targets) {
            exit.targets.push_back(edge_to(target));
        }
        exit.targets.push_back(edge_to(instruction.end));
        writer_.finish(std::move(exit));
    }

    void import_leave(const Instruction& instruction) {
        const auto target = static_cast<std::uint32_t>(instruction.operand);
        ir::Block* next = block_at(target, region_);
        // From the outermost handler inwards, as each goes on to the one around it.
        for (auto clause = body_.clauses.rbegin(); clause != body_.clauses.rend(); ++clause) {
            const auto inside = [&](std::uint32_t offset) {
                return offset >= clause->try_begin && offset < clause->try_end;
            };
            if (clause->kind == ClauseKind::Finally && inside(instruction.offset) && !inside(target)) {
                const auto [known, is_new] = region_ids_.try_emplace({&*clause, next}, regions_.size());
                if (is_new) {
                    regions_.push_back({&*clause, next});
                }
                next = block_at(clause->handler_begin, known->second);
            }
        }
        writer_.finish(ir::jump_to(next));
    }

    void import_return(const Values& operands) {
        const ir::Type* result = writer_.function.result;
        ir::Expr* value = nullptr;
        if (locals_.constructed()) {
            value = writer_.build.get(locals_.constructed());
        } else if (!result->is_void()) {
            value =
                or_unknown(result, [&] { return writer_.read_as(operands.empty() ? Value{} : operands[0], result); });
        }
        writer_.finish({ExitKind::Return, value});
    }

    void import_exit(const Instruction& instruction, const Values& operands) {
        switch (instruction.opcode) {
        case Opcode::Br: return writer_.finish(ir::jump_to(edge_to(static_cast<std::uint32_t>(instruction.operand))));
        case Opcode::Switch: return import_switch(instruction, operands[0]);
        case Opcode::Leave: return import_leave(instruction);
        case Opcode::Ret: return import_return(operands);
        case Opcode::Throw:
            if (operands[0].kind != Value::Kind::Null) {
                writer_.add(Refusal{Problem::HeapObject,
                                    "Only an exception that is created in the throw itself can be thrown",
                                    operands[0].kind == Value::Kind::Poison});
            }
            return fault(writer_.site("System.NullReferenceException"));
        case Opcode::Endfinally:
            if (!regions_[region_].after) {
                invalid_il("endfinally is outside a finally");
            }
            return writer_.finish(ir::jump_to(regions_[region_].after));
        default:
            if (metadata::opcode_info(instruction.opcode).flow != Flow::ConditionalBranch) {
                refuse(Problem::UnsupportedInstruction, "The IL instruction '{}' cannot run on a device",
                       metadata::opcode_info(instruction.opcode).name);
            }
            return import_branch(instruction, operands);
        }
    }

    Writer& writer_;
    const Method& method_;
    const metadata::MethodBody& body_;
    MethodShape shape_;
    Locals locals_;
    InstructionImporter instructions_;
    std::vector<metadata::SequencePoint> points_;
    std::vector<Region> regions_;
    std::map<std::pair<const ExceptionClause*, const ir::Block*>, std::size_t> region_ids_;
    std::map<Key, Entry> entries_;
    std::set<Key> work_;
    std::size_t region_ = 0;
    Values stack_;
};

// The body of a function that only refuses.
void refuse_whole(Writer& writer, const Refusal& refusal) {
    ir::Function& function = writer.function;
    function.blocks.clear();
    writer.block = writer.context.program.new_block(function, 0);
    writer.add(refusal);
    writer.finish(
        {.value = function.result->is_void() ? nullptr : writer.build.make(Op::Unknown, function.result, {})});
}

void import_body(Context& context, const Method& method, ir::Function& function, std::span<ir::Expr* const> arguments) {
    const metadata::MethodBody body = metadata::read_method_body(method.definition.file(), method.definition.token);
    Writer writer(context, function, *method.definition.assembly);
    writer.block = context.program.new_block(function, 0);
    try {
        BodyImporter(writer, method, body, arguments).run();
    } catch (const Refusal& refusal) {
        refuse_whole(writer, refusal);
    }
    for (ir::Variable* variable : function.variables) {
        variable->is_pinned = function.has_inserted_code && variable->is_named;
    }
    for (const ir::Block* block : function.blocks) {
        for (const ir::Statement& statement : block->statements) {
            if (statement.refusal && statement.refusal->problem == Problem::EndlessGenerics) {
                context.endless.insert(method.definition);
            }
        }
    }
}

void import_thunk(Context& context, const PendingBody& pending) {
    ir::Function& thunk = *pending.function;
    Writer writer(context, thunk, *pending.thunk_maker);
    writer.block = context.program.new_block(thunk, 0);
    try {
        Values arguments;
        for (ir::Expr* parameter : pending.arguments) {
            arguments.push_back(parameter ? writer.hold(parameter) : Value{Value::Kind::Erased});
        }
        const Value result = import_call(writer, *pending.method, arguments);
        writer.finish({.value = thunk.result->is_void() ? nullptr : writer.read_as(result, thunk.result)});
    } catch (const Refusal& refusal) {
        writer.location = pending.thunk_made_at;
        refuse_whole(writer, refusal);
    }
}

} // namespace

void import_pending(Context& context) {
    while (const std::optional<PendingBody> next = context.take_pending()) {
        if (next->thunk_maker) {
            import_thunk(context, *next);
        } else {
            context.imported.push_back(next->method);
            import_body(context, *next->method, *next->function, next->arguments);
        }
        order_blocks(*next->function);
    }
}

} // namespace cudafy::import
