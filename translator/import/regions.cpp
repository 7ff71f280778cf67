#include "import/regions.h"

#include "import/exceptions.h"

#include <algorithm>
#include <ranges>

namespace cudafy::import {
namespace {

using ir::ExitKind;
using metadata::ClauseKind;
using metadata::ExceptionClause;
using metadata::Instruction;
using metadata::Opcode;

// The copies multiply with the nesting.
constexpr std::size_t max_blocks = 200000;

bool guards(const ExceptionClause& clause, std::uint32_t offset) {
    return offset >= clause.try_begin && offset < clause.try_end;
}

bool handles(const ExceptionClause& clause, std::uint32_t offset) {
    return offset >= clause.handler_begin && offset < clause.handler_end;
}

bool cleans_up(const ExceptionClause& clause) {
    return clause.kind == ClauseKind::Finally || clause.kind == ClauseKind::Fault;
}

std::span<const Instruction> code_between(const metadata::MethodBody& body, std::uint32_t begin, std::uint32_t end) {
    const std::size_t first = body.index_of(begin);
    return std::span(body.instructions).subspan(first, std::max(body.index_of(end), first) - first);
}

// The method that the instruction calls, if it is another assembly's.
metadata::QualifiedName callee_of(const metadata::Assembly& file, const Instruction& instruction) {
    if (instruction.token.table() != metadata::Table::MemberRef || instruction.opcode != Opcode::Call) {
        return {};
    }
    const metadata::MemberRef callee = file.member_ref(instruction.token);
    return callee.parent.table() == metadata::Table::TypeRef
               ? metadata::QualifiedName{file.type_ref(callee.parent).name, callee.name}
               : metadata::QualifiedName{};
}

// The writer works elsewhere for as long as this lives.
class Detour {
public:
    Detour(Writer& writer, ir::Block* block) : writer_(writer), block_(std::exchange(writer.block, block)) {}
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;
    ~Detour() { writer_.block = block_; }

private:
    Writer& writer_;
    ir::Block* block_;
};

} // namespace

Regions::Regions(Writer& writer, const Method& method, const metadata::MethodBody& body)
    : writer_(writer), method_(method), body_(body), regions_(1) {
    for (const Clause& clause : body.clauses) {
        const auto unlocks = [&](const Instruction& instruction) {
            const auto [type, name] = callee_of(*writer.assembly.file, instruction);
            return (type == "Monitor" && name == "Exit") || (type == "Scope" && name == "Dispose");
        };
        if (clause.kind == ClauseKind::Finally &&
            std::ranges::any_of(code_between(body, clause.handler_begin, clause.handler_end), unlocks)) {
            locks_.push_back(&clause);
        }
    }
}

std::uint8_t Regions::locks_around(std::uint32_t offset) const {
    return static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(
        std::ranges::count_if(locks_, [&](const Clause* clause) { return guards(*clause, offset); }), UINT8_MAX));
}

// In the order of the IL, so that all the ways into a block are mostly known before it is read. But a copy is finished
// before the next begins, since a local's value may be known only to the importer.
std::optional<std::size_t> Regions::start_next() {
    if (work_.empty()) {
        return std::nullopt;
    }
    const auto is_within = [&](std::size_t region, std::size_t outer) {
        while (region > outer) {
            region = regions_[region].parent;
        }
        return region == outer;
    };
    auto next = work_.end();
    for (std::size_t outer = current_.second; next == work_.end(); outer = regions_[outer].parent) {
        next = std::ranges::find_if(work_, [&](const Key& key) { return is_within(key.second, outer); });
    }
    if (next->second != current_.second) {
        writer_.cached_delegates.clear();
    }
    current_ = *next;
    work_.erase(next);
    writer_.block = entries_[current_].block;
    return current_.first;
}

ir::Block* Regions::new_block(std::uint32_t order) {
    if (writer_.function.blocks.size() > max_blocks) {
        refuse(Problem::TooLarge, "The method has more than {} blocks", max_blocks);
    }
    return writer_.context.program.new_block(writer_.function, order);
}

ir::Block* Regions::block_at(std::uint32_t offset, std::size_t region) {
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

ir::Block* Regions::edge_to(std::uint32_t offset, std::size_t region, const Values& stack) {
    ir::Block* target = block_at(offset, region);
    if (stack.empty()) {
        return target;
    }
    ir::Block* edge = new_block(offset);
    edge->exit = ir::jump_to(target, writer_.location);
    entries_[{body_.index_of(offset), region}].stack.add(writer_, edge, stack);
    return edge;
}

// Of those around the current block, the one whose code has that try.
std::size_t Regions::region_of(const Clause& clause) const {
    std::size_t region = current_.second;
    while (region != 0 && !handles(*regions_[region].clause, clause.try_begin)) {
        region = regions_[region].parent;
    }
    return region;
}

ir::Block* Regions::through_finally(const Clause& clause, ir::Block* next) {
    const auto [known, is_new] = finally_copies_.try_emplace({&clause, next}, regions_.size());
    if (is_new) {
        regions_.push_back({&clause, region_of(clause), next});
    }
    return block_at(clause.handler_begin, known->second);
}

void Regions::leave(const Instruction& instruction) {
    const auto target = static_cast<std::uint32_t>(instruction.operand);
    ir::Block* next = block_at(target, current_.second);
    // From the outermost handler inwards, as each goes on to the one around it.
    for (const Clause& clause : std::views::reverse(body_.clauses)) {
        if (clause.kind == ClauseKind::Finally && guards(clause, instruction.offset) && !guards(clause, target)) {
            next = through_finally(clause, next);
        }
    }
    writer_.finish(ir::jump_to(next));
}

void Regions::end_finally() {
    const Region& region = regions_[current_.second];
    if (!region.after || region.accepted) {
        invalid_il("endfinally is outside a finally");
    }
    writer_.finish(ir::jump_to(region.after));
}

void Regions::end_filter(ir::Expr* accepts) {
    const Region& region = regions_[current_.second];
    if (!region.accepted) {
        invalid_il("endfilter is outside a filter");
    }
    writer_.finish({ExitKind::Branch, accepts, {region.accepted, region.after}});
}

void Regions::rethrow(const Instruction& instruction) {
    for (const Clause& clause : body_.clauses) {
        if (const auto known = catches_.find({&clause, region_of(clause)});
            known != catches_.end() && handles(clause, instruction.offset)) {
            return resume(writer_, writer_.build.get(known->second.exception));
        }
    }
    invalid_il("rethrow is outside a catch");
}

ir::Block* Regions::handler() {
    const std::uint32_t offset = body_.instructions[current_.first].offset;
    if (const Region& region = regions_[current_.second]; region.accepted) {
        ir::Block* declined = new_block(offset);
        declined->exit = ir::jump_to(region.after);
        return declined;
    }
    const auto clause = std::ranges::find_if(body_.clauses, [&](const Clause& one) { return guards(one, offset); });
    if (clause == body_.clauses.end()) {
        return nullptr;
    }
    ir::Block*& known = handlers_[{&*clause, region_of(*clause)}];
    if (!known) {
        write_search(*clause, known = new_block(clause->handler_begin));
    }
    return known;
}

// .NET first finds the catch, running filters on the way, and then runs the finally blocks that lie before it.
void Regions::write_search(const Clause& innermost, ir::Block* handler) {
    const Detour detour(writer_, handler);
    const Value exception =
        writer_.hold(writer_.intrinsic(ir::Intrinsic::Caught, writer_.context.program.types.thrown(), {}));
    std::vector<const Clause*> passed;
    const auto unwind_to = [&](ir::Block* next) {
        for (const Clause* clause : std::views::reverse(passed)) {
            next = through_finally(*clause, next);
        }
        return next;
    };
    for (const Clause& clause : std::span(body_.clauses).subspan(&innermost - body_.clauses.data())) {
        if (!guards(clause, innermost.try_begin)) {
            continue;
        }
        if (cleans_up(clause)) {
            passed.push_back(&clause);
            continue;
        }
        ir::Expr* fits = catches(writer_, exception, type_caught_by(clause));
        ir::Block* accepted = unwind_to(enter_catch(clause, exception));
        ir::Block* rest = new_block(clause.handler_end);
        if (clause.kind == ClauseKind::Filter) {
            handler->has_filter |= could_tell_order(clause);
            regions_.push_back({&clause, region_of(clause), rest, accepted});
            accepted = enter_with_object(clause.filter_begin, regions_.size() - 1, exception, type_caught_by(clause));
        }
        writer_.finish({ExitKind::Branch, fits, {accepted, rest}});
        writer_.block = rest;
    }
    ir::Block* out = new_block(body_.code_size);
    out->has_finally = !passed.empty();
    writer_.finish(ir::jump_to(unwind_to(out)));
    writer_.block = out;
    resume(writer_, writer_.read(exception));
}

ir::Block* Regions::enter_catch(const Clause& clause, const Value& exception) {
    Catch& known = catches_[{&clause, region_of(clause)}];
    if (!known.block) {
        known = {new_block(clause.handler_begin), writer_.new_variable(exception.expr->type, "caught")};
        const Detour detour(writer_, known.block);
        const Value held = writer_.hold(writer_.build.get(known.exception));
        writer_.finish(
            ir::jump_to(enter_with_object(clause.handler_begin, region_of(clause), held, type_caught_by(clause))));
    }
    const Detour detour(writer_, new_block(clause.handler_begin));
    ir::Block* entry = writer_.block;
    writer_.assign(known.exception, writer_.read(exception));
    writer_.finish(ir::jump_to(known.block));
    return entry;
}

ir::Block* Regions::enter_with_object(std::uint32_t offset, std::size_t region, const Value& exception,
                                      const ClrType* type) {
    const Detour detour(writer_, new_block(offset));
    ir::Block* entry = writer_.block;
    const bool is_dropped = body_.instructions[body_.index_of(offset)].opcode == Opcode::Pop;
    const Value object = is_dropped ? Value{Value::Kind::Null} : caught_object(writer_, exception, type);
    writer_.finish(ir::jump_to(edge_to(offset, region, {object})));
    return entry;
}

// A compiler starts a filter with the test of its type, and declines if that fails.
const ClrType* Regions::type_caught_by(const Clause& clause) const {
    const Instruction* first =
        clause.kind == ClauseKind::Filter ? &body_.instructions[body_.index_of(clause.filter_begin)] : nullptr;
    const bool starts_with_test = first && code_between(body_, clause.filter_begin, clause.handler_begin).size() > 5 &&
                                  first[0].opcode == Opcode::Isinst && first[1].opcode == Opcode::Dup &&
                                  first[2].opcode == Opcode::Brtrue && first[3].opcode == Opcode::Pop &&
                                  first[4].opcode == Opcode::LdcI4 && first[4].operand == 0;
    const Token type = !first ? clause.catch_type : starts_with_test ? first->token : Token();
    return type ? writer_.context.types.resolve(writer_.assembly, type, method_.generics())
                : writer_.context.types.primitive(ElementType::Object);
}

// A callee can change only memory, and the variables whose address is taken.
bool Regions::could_tell_order(const Clause& filter) const {
    return std::ranges::any_of(
        code_between(body_, filter.filter_begin, filter.handler_begin), [&](const Instruction& one) {
            const std::string_view name = metadata::opcode_info(one.opcode).name;
            if (one.opcode == Opcode::Ldloc || one.opcode == Opcode::Ldarg) {
                const Opcode address = one.opcode == Opcode::Ldloc ? Opcode::Ldloca : Opcode::Ldarga;
                return std::ranges::any_of(body_.instructions, [&](const Instruction& other) {
                    return other.opcode == address && other.operand == one.operand;
                });
            }
            if (one.opcode == Opcode::Call || one.opcode == Opcode::Callvirt) {
                const Method& callee =
                    *writer_.context.members.resolve_method(writer_.assembly, one.token, method_.generics());
                return !callee.name.starts_with("get_") || !writer_.context.types.is_exception(callee.owner);
            }
            if (one.opcode == Opcode::Ldfld) {
                return !writer_.context.types.is_exception(
                    writer_.context.members.resolve_field(writer_.assembly, one.token, method_.generics()).owner);
            }
            return one.opcode == Opcode::Newobj || name.find("fld") != std::string_view::npos ||
                   name.find("ind") != std::string_view::npos || name.find("elem") != std::string_view::npos ||
                   name.ends_with("obj");
        });
}

} // namespace cudafy::import
