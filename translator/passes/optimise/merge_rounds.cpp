#include "analysis/liveness.h"
#include "ir/copier.h"
#include "ir/flow.h"
#include "lower/passes.h"
#include "optimise/passes.h"
#include "optimise/round_indices.h"
#include "optimise/rounds.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// A block's rounds start at an index that is a multiple of `factor`, whatever the loop's first, so that each thread's
// neighbours are aligned as its arrays are. The few rounds before that fall to the first block.
class Merger {
public:
    Merger(Program& program, Function& function, const AnyOrderLoop& loop)
        : function_(function), loop_(loop), own_(private_variables(function, loop.body)),
          writer_(program, function, loop), build_(writer_.build), factor_(function.merged_blocks) {}

    void run() {
        Block* header = loop_.header;
        Expr* rounded_up = build_.binary(Op::Add, build_.get(writer_.from), build_.integer(factor_ - 1));
        origin_ = writer_.assign(header, "origin", build_.binary(Op::And, rounded_up, build_.integer(-factor_)));
        Variable* head =
            writer_.assign(header, "", build_.binary(Op::Subtract, build_.get(origin_), build_.get(writer_.from)));
        start_ = writer_.assign(
            header, "start",
            build_.binary(Op::Add, wide(head), build_.binary(Op::Multiply, wide(Intrinsic::BlockIdxX), span())));
        // Only the first block starts before `factor`.
        Expr* has_no_head = build_.binary(Op::OrElse, build_.binary(Op::Equal, build_.get(head), build_.integer(0)),
                                          build_.binary(Op::GreaterOrEqual, build_.get(start_), number(factor_)));
        Expr* is_whole =
            build_.binary(Op::LessOrEqual, build_.binary(Op::Add, build_.get(start_), span()), wide(writer_.count));
        Expr* has_neighbours =
            RoundIndices(loop_, loop_.body).also_in_range(build_, build_.binary(Op::AndAlso, is_whole, has_no_head));
        Block* neighbours = write_neighbours();
        writer_.branch(header, has_neighbours, neighbours, write_edge());
    }

private:
    Expr* number(std::int64_t value) { return build_.constant(long_type(), value); }
    Expr* wide(Variable* variable) { return build_.convert(long_type(), build_.get(variable)); }
    Expr* wide(Intrinsic which) { return writer_.thread(which, long_type()); }
    Expr* narrow(Intrinsic which) { return writer_.thread(which, int_type()); }
    // The rounds of one block.
    Expr* span() { return build_.binary(Op::Multiply, wide(Intrinsic::BlockDimX), number(factor_)); }

    Block* write_neighbours() {
        Block* entry = writer_.new_block();
        Expr* place = build_.binary(
            Op::Add, build_.binary(Op::Multiply, narrow(Intrinsic::BlockIdxX), narrow(Intrinsic::BlockDimX)),
            narrow(Intrinsic::ThreadIdxX));
        Variable* first = writer_.assign(
            entry, "first",
            build_.binary(Op::Add, build_.get(origin_), build_.binary(Op::Multiply, place, build_.integer(factor_))));
        Block* next = loop_.after;
        for (std::int64_t round = factor_; round-- > 0;) {
            Copier copier(build_.program(), function_, function_);
            for (const Variable* variable : own_) {
                copier.duplicate(variable);
            }
            const std::vector<Block*> copy = copier.copy(loop_.body);
            RoundIndices(loop_, copy).drop_checks(build_);
            writer_.run_round(copy, build_.binary(Op::Add, build_.get(first), build_.integer(round)), next);
            next = copy.front();
        }
        entry->exit = jump_to(next);
        return entry;
    }

    // At either end of the range, or if an array is too short for it, a thread takes rounds that are a block's width
    // apart. Round -1 covers the head.
    Block* write_edge() {
        Block* entry = writer_.new_block();
        Block* test = writer_.new_block();
        Block* choose = writer_.new_block();
        Block* step = writer_.new_block();
        Expr* is_first = build_.binary(Op::Equal, narrow(Intrinsic::BlockIdxX), build_.integer(0));
        Variable* round = writer_.assign(
            entry, "round", build_.make(Op::Select, int_type(), {is_first, build_.integer(-1), build_.integer(0)}));
        entry->exit = jump_to(test);
        writer_.branch(test, build_.binary(Op::Less, build_.get(round), build_.integer(factor_)), choose, loop_.after);
        Expr* row = build_.binary(Op::Add, build_.get(start_),
                                  build_.binary(Op::Multiply, wide(round), wide(Intrinsic::BlockDimX)));
        Variable* offset = writer_.assign(
            choose, "offset",
            build_.convert(integer_type(8, false), build_.binary(Op::Add, row, wide(Intrinsic::ThreadIdxX))));
        writer_.branch(
            choose,
            build_.binary(Op::Less, build_.get(offset), build_.convert(offset->type, build_.get(writer_.count))),
            loop_.body.front(), step);
        writer_.run_round(
            loop_.body,
            build_.binary(Op::Add, build_.get(writer_.from), build_.convert(int_type(), build_.get(offset))), step);
        Expr* next = build_.binary(Op::Add, build_.get(round), build_.integer(1));
        next->cannot_wrap = true;
        step->statements.push_back(assignment(round, next, test->exit.location));
        step->exit = jump_to(test);
        return entry;
    }

    Function& function_;
    const AnyOrderLoop& loop_;
    std::vector<const Variable*> own_;
    RoundWriter writer_;
    Builder& build_;
    std::int64_t factor_;
    // The first aligned index, and how far the block's first round is from the loop's.
    Variable* origin_ = nullptr;
    Variable* start_ = nullptr;
};

} // namespace

void merge_rounds(Program& program, Function& function) {
    if (const auto loop = function.merged_blocks > 1 ? find_any_order_loop(function) : std::nullopt) {
        Merger(program, function, *loop).run();
        order_blocks(function);
        simplify(program, function);
    }
}

} // namespace cudafy::passes
