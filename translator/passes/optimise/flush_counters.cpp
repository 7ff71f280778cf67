#include "lower/passes.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

#include <functional>

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::int64_t threads_that_fill_a_multiprocessor = 2048;

class Flusher {
public:
    Flusher(Program& program, Function& function) : editor_(program, function), function_(function), plan_(*function.plan) {}

    void run() {
        const std::vector<Block*> body = function_.blocks;
        LaunchMaths& maths = plan_.maths;
        const Formula across = plan_.shape[0];
        const Formula tiles = maths.multiply(across, plan_.shape[1]);
        const std::int64_t blocks = std::max(plan_.kind.multiprocessors, 1U) * threads_that_fill_a_multiprocessor / function_.max_threads;
        plan_.require(maths.at_most(tiles, INT32_MAX - blocks));
        plan_.shape[0] = maths.least(tiles, maths.constant(blocks));
        plan_.shape[1] = maths.constant(1);

        end_ = editor_.new_entry();
        for (const PrivateCounters& counters : plan_.counters) {
            for_each_counter(counters, [&](Variable* index) {
                end_->statements.push_back({.kind = StatementKind::Store, .address = place(editor_.address_of(counters.copy), index), .value = start_of(counters)});
            });
        }
        meet();
        repeat("tile", editor_.index(Intrinsic::BlockIdxX, 0), editor_.launch_value(tiles), editor_.index(Intrinsic::GridDimX, 0),
               [&](Variable* tile) { run_tile(body, tile, across, tiles == across); });
        meet();
        for (const PrivateCounters& counters : plan_.counters) {
            for_each_counter(counters, [&](Variable* index) { flush(counters, index); });
        }
    }

private:
    Expr* start_of(const PrivateCounters& counters) { return editor_.constant(counters.copy->type, counters.start); }
    Expr* place(Expr* array, Variable* index) { return editor_.make(Op::Offset, array->type, {array, editor_.get(index)}); }
    void meet() { end_->statements.push_back({.value = editor_.intrinsic(Intrinsic::SyncThreads, void_type())}); }

    void repeat(const char* name, Expr* first, Expr* limit, Expr* step, const std::function<void(Variable*)>& write_round) {
        Variable* counter = editor_.assign(end_, name, first);
        Block* header = editor_.new_block();
        end_->exit = jump_to(header);
        Block* round = end_ = editor_.new_block();
        write_round(counter);
        end_->statements.push_back(assignment(counter, editor_.exact(Op::Add, editor_.get(counter), step), {}));
        end_->exit = jump_to(header);
        end_ = editor_.new_block();
        editor_.branch(header, editor_.binary(Op::Less, editor_.get(counter), limit), round, end_);
        header->unrolling = 1;
    }

    void for_each_counter(const PrivateCounters& counters, const std::function<void(Variable*)>& write) {
        Expr* thread = editor_.index(Intrinsic::ThreadIdxX, 2);
        for (const std::uint32_t axis : {1, 0}) {
            thread = editor_.exact(Op::Add, editor_.exact(Op::Multiply, thread, editor_.integer(plan_.recipe.block[axis])),
                                   editor_.index(Intrinsic::ThreadIdxX, axis));
        }
        repeat("counter", thread, editor_.integer(counters.copy->count), editor_.integer(function_.max_threads), write);
    }

    void run_tile(const std::vector<Block*>& body, Variable* tile, Formula across, bool is_one_row) {
        end_->exit = jump_to(body.front());
        end_ = editor_.new_block();
        for (Block* block : body) {
            block->exit = block->exit.kind == ExitKind::Return ? jump_to(end_) : block->exit;
            for_each_tree(*block, [&](Expr*& tree) {
                rewrite(tree, [&](Expr* node) {
                    const bool is_across = node->is(Intrinsic::BlockIdxX);
                    if (!is_across && !node->is(Intrinsic::BlockIdxY)) {
                        return node;
                    }
                    return is_one_row ? (is_across ? editor_.get(tile) : editor_.integer(0))
                                      : editor_.binary(is_across ? Op::Remainder : Op::Divide, editor_.get(tile), editor_.launch_value(across));
                });
            });
        }
    }

    // A counter that was never touched may lie past the array's end.
    void flush(const PrivateCounters& counters, Variable* index) {
        Variable* total = editor_.assign(end_, "total", editor_.load(place(editor_.address_of(counters.copy), index)));
        Block* add = editor_.new_block();
        Block* next = editor_.new_block();
        editor_.branch(end_, editor_.binary(Op::NotEqual, editor_.get(total), start_of(counters)), add, next);
        Expr* update = editor_.intrinsic(counters.update, total->type, {place(editor_.get(counters.array), index), editor_.get(total)});
        update->ordering = Ordering::Relaxed;
        add->statements.push_back({.value = update});
        add->exit = jump_to(next);
        end_ = next;
    }

    Editor editor_;
    Function& function_;
    Plan& plan_;
    // Where the next code goes.
    Block* end_ = nullptr;
};

} // namespace

void flush_counters(Program& program, Function& function) {
    if (is_planned(function) && !function.plan->counters.empty()) {
        Flusher(program, function).run();
        simplify(program, function);
    }
}

} // namespace cudafy::passes
