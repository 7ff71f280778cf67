#include "ir/flow.h"
#include "lower/passes.h"
#include "optimise/passes.h"
#include "optimise/rounds.h"

namespace cudafy::passes {

using namespace ir;

void distribute_rounds(Program& program, Function& function) {
    const std::optional<AnyOrderLoop> loop = find_any_order_loop(function);
    if (!loop) {
        return;
    }
    RoundWriter writer(program, function, *loop);
    Builder& build = writer.build;
    const Type* type = writer.count->type;
    Expr* start = build.binary(Op::Multiply, writer.thread(Intrinsic::BlockIdxX, type),
                               writer.thread(Intrinsic::BlockDimX, type));
    Variable* offset =
        writer.assign(loop->header, "offset", build.binary(Op::Add, start, writer.thread(Intrinsic::ThreadIdxX, type)));
    writer.branch(loop->header, build.binary(Op::Less, build.get(offset), build.get(writer.count)), loop->body.front(),
                  loop->after);
    writer.run_round(loop->body,
                     build.binary(Op::Add, build.get(writer.from), build.convert(int_type(), build.get(offset))),
                     loop->after);
    order_blocks(function);
    simplify(program, function);
}

} // namespace cudafy::passes
