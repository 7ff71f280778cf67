#include "analysis/frames.h"
#include "lower/inliner.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::size_t most_statements = 2000;
// Each copy of a callee has arrays of its own.
constexpr std::uint64_t most_frame_bytes = 256;

bool hides_something(const Function& callee) {
    const auto locates = [](const Expr& node) { return node.does(Action::Locate) || node.op == Op::Call; };
    return callee.effects != effect::none || callee.result->is_integral() || callee.result->has_pointers ||
           has_node(callee, locates);
}

} // namespace

void inline_helpers(Program& program, Function& function) {
    if (is_planned(function) && !function.has_inserted_code) {
        inline_where(program, function, most_statements, [](const Function& callee) {
            return frame_bytes(callee) <= most_frame_bytes && hides_something(callee);
        });
    }
}

} // namespace cudafy::passes
