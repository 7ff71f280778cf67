#include "analysis/points_to.h"
#include "ir/copier.h"
#include "lower/passes.h"
#include "optimise/passes.h"
#include "optimise/tiles.h"

namespace cudafy::passes {
namespace {

using namespace ir;

class Prober {
public:
    Prober(Program& program, Function& function)
        : function_(function), plan_(*function.plan), body_(function.blocks), points_to_(function),
          writer_(program, function) {}

    void run() {
        const Formula tiles = std::exchange(plan_.shape[0], plan_.maths.constant(1));
        Variable* would_fail = writer_.assign(writer_.end, "wouldFail", writer_.boolean(false));
        run_tiles(make_probe(would_fail), tiles);
        Variable* failures =
            writer_.assign(writer_.end, "failures",
                           writer_.intrinsic(Intrinsic::SyncThreadsCount, int_type(), {writer_.get(would_fail)}));
        Block* vote = std::exchange(writer_.end, writer_.new_block());
        Block* spread = writer_.end;
        run_tiles(body_, tiles);
        writer_.end = writer_.new_block();
        writer_.branch(vote, writer_.binary(Op::Equal, writer_.get(failures), writer_.integer(0)), spread, writer_.end);
        run_in_order();
    }

private:
    std::vector<Block*> copy(const Function& source, std::span<Block* const> blocks) {
        Copier copier(writer_.program(), source, function_);
        for (const Variable* variable : std::vector(source.variables)) {
            const auto parameter = std::ranges::find(source.parameters, variable);
            if (parameter == source.parameters.end()) {
                copier.duplicate(variable);
            } else if (&source != &function_) {
                writer_.end->statements.push_back(
                    assignment(copier.duplicate(variable),
                               writer_.get(function_.parameters[parameter - source.parameters.begin()]), {}));
            }
        }
        return copier.copy(blocks);
    }

    // It changes nothing outside the thread, so only what its checks need is left of it.
    std::vector<Block*> make_probe(Variable* would_fail) {
        const std::vector<Block*> probe = copy(function_, body_);
        for (std::size_t i = 0; i < probe.size(); ++i) {
            std::vector<Statement> kept;
            for (std::size_t at = 0; at < probe[i]->statements.size(); ++at) {
                const Statement& original = body_[i]->statements[at];
                const Expr* written =
                    original.value->does(Action::Atomic) ? original.value->operands[0] : original.address;
                if (original.value->is(Intrinsic::NoteFault)) {
                    kept.push_back(assignment(would_fail, writer_.boolean(true), {}));
                } else if (!written || points_to_.space_of(*written) == AddressSpace::Local) {
                    kept.push_back(probe[i]->statements[at]);
                }
            }
            probe[i]->statements = kept;
        }
        return probe;
    }

    void run_tiles(std::span<Block* const> blocks, Formula tiles) {
        writer_.repeat(
            "tile", writer_.integer(0), writer_.launch_value(tiles), writer_.integer(1), [&](Variable* tile) {
                writer_.run(blocks,
                            [&](Expr* node) { return node->is(Intrinsic::BlockIdxX) ? writer_.get(tile) : node; });
            });
    }

    // A thread takes each row, as the launch had it.
    void run_in_order() {
        const Recipe& recipe = plan_.recipe;
        const std::uint32_t rows = recipe.lanes[1] * recipe.block[1];
        const auto place = [&](Intrinsic index, std::uint32_t size, Expr* within) {
            return writer_.exact(Op::Add, writer_.exact(Op::Multiply, writer_.index(index, 1), writer_.integer(size)),
                                 within);
        };
        plan_.require(recipe.lanes[1] <= recipe.block[0] ? always : never);
        Variable* row = writer_.assign(
            writer_.end, "row", place(Intrinsic::ThreadIdxX, recipe.block[0], writer_.index(Intrinsic::ThreadIdxX, 0)));
        Variable* work = writer_.assign(writer_.end, "down", place(Intrinsic::BlockIdxX, rows, writer_.get(row)));
        Expr* has_work =
            writer_.binary(Op::And, writer_.binary(Op::Less, writer_.get(row), writer_.integer(rows)),
                           writer_.binary(Op::Less, writer_.get(work), writer_.launch_value(plan_.extent[1])));
        Block* test = std::exchange(writer_.end, writer_.new_block());
        writer_.branch(test, has_work, writer_.end, writer_.new_block());
        writer_.run(copy(*plan_.unspread, plan_.unspread->blocks),
                    [&](Expr* node) { return node->is(Intrinsic::WorkX) ? writer_.get(work) : node; });
    }

    Function& function_;
    Plan& plan_;
    const std::vector<Block*> body_;
    PointsTo points_to_;
    TileWriter writer_;
};

} // namespace

void probe_rounds(Program& program, Function& function) {
    if (is_planned(function) && function.plan->unspread) {
        Prober(program, function).run();
        simplify(program, function);
    }
}

} // namespace cudafy::passes
