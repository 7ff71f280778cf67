// The blocks of a method's IL, and the ways between them that its try, catch and finally make. Each way out of a try
// has its own copy of the finally, and each search for a catch its own copy of the filters.
#pragma once

#include "import/stack_join.h"
#include "metadata/method_body.h"

namespace cudafy::import {

class Regions {
public:
    Regions(Writer& writer, const Method& method, const metadata::MethodBody& body);

    // Puts the writer in a block that is still to be imported, and gives the index of its first instruction.
    std::optional<std::size_t> start_next();
    // Of that block.
    StackJoin& stack() { return entries_[current_].stack; }
    ir::Block* handler();
    // Where to go to get to that offset with such a stack.
    ir::Block* edge_to(std::uint32_t offset, const Values& stack) { return edge_to(offset, current_.second, stack); }

    // Each ends the writer's block.
    void leave(const metadata::Instruction& instruction);
    void rethrow(const metadata::Instruction& instruction);
    void end_finally();
    void end_filter(ir::Expr* accepts);

    std::uint8_t locks_around(std::uint32_t offset) const;

private:
    using Clause = metadata::ExceptionClause;
    // An instruction's index and a region's.
    using Key = std::pair<std::size_t, std::size_t>;

    // The method itself, or one copy of a finally or a filter.
    struct Region {
        const Clause* clause = nullptr;
        std::size_t parent = 0;
        // Where it goes on; for a filter, if that declines or fails, and if it accepts.
        ir::Block* after = nullptr;
        ir::Block* accepted = nullptr;
    };

    struct Entry {
        ir::Block* block = nullptr;
        StackJoin stack;
    };

    // The start of a catch's body, and the exception that it gets.
    struct Catch {
        ir::Block* block = nullptr;
        ir::Variable* exception = nullptr;
    };

    ir::Block* new_block(std::uint32_t order);
    ir::Block* block_at(std::uint32_t offset, std::size_t region);
    ir::Block* edge_to(std::uint32_t offset, std::size_t region, const Values& stack);
    std::size_t region_of(const Clause& clause) const;
    ir::Block* through_finally(const Clause& clause, ir::Block* next);
    void write_search(const Clause& innermost, ir::Block* handler);
    ir::Block* enter_catch(const Clause& clause, const Value& exception);
    ir::Block* enter_with_object(std::uint32_t offset, std::size_t region, const Value& exception, const ClrType* type);
    const ClrType* type_caught_by(const Clause& clause) const;
    bool could_tell_order(const Clause& filter) const;

    Writer& writer_;
    const Method& method_;
    const metadata::MethodBody& body_;
    std::vector<const Clause*> locks_;
    std::vector<Region> regions_;
    std::map<std::pair<const Clause*, const ir::Block*>, std::size_t> finally_copies_;
    std::map<std::pair<const Clause*, std::size_t>, ir::Block*> handlers_;
    std::map<std::pair<const Clause*, std::size_t>, Catch> catches_;
    std::map<Key, Entry> entries_;
    std::set<Key> work_;
    Key current_;
};

} // namespace cudafy::import
