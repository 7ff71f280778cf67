#include "lower/passes.h"
#include "optimise/passes.h"
#include "optimise/tiles.h"

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::int64_t threads_that_fill_a_multiprocessor = 2048;

class Flusher {
public:
    Flusher(Program& program, Function& function)
        : function_(function), plan_(*function.plan), body_(function.blocks), writer_(program, function) {}

    void run() {
        LaunchMaths& maths = plan_.maths;
        const Formula across = plan_.shape[0];
        const Formula tiles = maths.multiply(across, plan_.shape[1]);
        const std::int64_t blocks =
            std::max(plan_.kind.multiprocessors, 1U) * threads_that_fill_a_multiprocessor / function_.max_threads;
        plan_.require(maths.at_most(tiles, INT32_MAX - blocks));
        plan_.shape[0] = maths.least(tiles, maths.constant(blocks));
        plan_.shape[1] = maths.constant(1);

        for (const PrivateCounters& counters : plan_.counters) {
            for_each_counter(counters, [&](Variable* index) {
                writer_.end->statements.push_back({.kind = StatementKind::Store,
                                                   .address = place(writer_.address_of(counters.copy), index),
                                                   .value = start_of(counters)});
            });
        }
        meet();
        writer_.repeat("tile", writer_.index(Intrinsic::BlockIdxX, 0), writer_.launch_value(tiles),
                       writer_.index(Intrinsic::GridDimX, 0),
                       [&](Variable* tile) { run_tile(tile, across, tiles == across); });
        meet();
        for (const PrivateCounters& counters : plan_.counters) {
            for_each_counter(counters, [&](Variable* index) { flush(counters, index); });
        }
    }

private:
    Expr* start_of(const PrivateCounters& counters) { return writer_.constant(counters.copy->type, counters.start); }
    Expr* place(Expr* array, Variable* index) {
        return writer_.make(Op::Offset, array->type, {array, writer_.get(index)});
    }
    void meet() {
        writer_.end->statements.push_back({.value = writer_.intrinsic(Intrinsic::SyncThreads, void_type())});
    }

    void for_each_counter(const PrivateCounters& counters, const std::function<void(Variable*)>& write) {
        writer_.repeat("counter", writer_.thread(), writer_.integer(counters.copy->count),
                       writer_.integer(function_.max_threads), write);
    }

    void run_tile(Variable* tile, Formula across, bool is_one_row) {
        writer_.run(body_, [&](Expr* node) {
            const bool is_across = node->is(Intrinsic::BlockIdxX);
            if (!is_across && !node->is(Intrinsic::BlockIdxY)) {
                return node;
            }
            return is_one_row ? (is_across ? writer_.get(tile) : writer_.integer(0))
                              : writer_.binary(is_across ? Op::Remainder : Op::Divide, writer_.get(tile),
                                               writer_.launch_value(across));
        });
    }

    // A counter that was never touched may lie past the array's end.
    void flush(const PrivateCounters& counters, Variable* index) {
        Variable* total =
            writer_.assign(writer_.end, "total", writer_.load(place(writer_.address_of(counters.copy), index)));
        Block* add = writer_.new_block();
        Block* next = writer_.new_block();
        writer_.branch(writer_.end, writer_.binary(Op::NotEqual, writer_.get(total), start_of(counters)), add, next);
        Expr* update = writer_.intrinsic(counters.update, total->type,
                                         {place(writer_.get(counters.array), index), writer_.get(total)});
        update->ordering = Ordering::Relaxed;
        add->statements.push_back({.value = update});
        add->exit = jump_to(next);
        writer_.end = next;
    }

    Function& function_;
    Plan& plan_;
    const std::vector<Block*> body_;
    TileWriter writer_;
};

} // namespace

void flush_counters(Program& program, Function& function) {
    if (is_planned(function) && !function.plan->counters.empty()) {
        Flusher(program, function).run();
        simplify(program, function);
    }
}

} // namespace cudafy::passes
