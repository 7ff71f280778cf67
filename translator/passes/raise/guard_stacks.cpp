#include "analysis/frames.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "lower/bindings.h"
#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// Beyond recursion's own room: the kernel's frame, and all that may run between two checks. A frame counts twice, since
// the compiler may inline it in more than one place.
std::uint32_t stack_bytes(const Function& root, std::span<Function* const> reached) {
    constexpr std::uint64_t for_registers = 2 << 10;
    constexpr std::uint64_t largest_stack = 510 << 10;
    std::uint64_t bytes = recursion_bytes + for_registers;
    for (const Function* function : reached) {
        bytes += frame_bytes(*function) * (function == &root && root.is_kernel ? 1 : 2);
    }
    return static_cast<std::uint32_t>(std::min(bytes, largest_stack));
}

} // namespace

void guard_stacks(Program& program) {
    if (std::ranges::none_of(program.functions, &Function::is_recursive)) {
        return;
    }
    Builder build(program);
    for (Function* function : program.functions) {
        if (function->is_recursive) {
            // nvcc would paste such functions into each other, and take minutes.
            if (function->dispatches || function->inlining == Inlining::Always) {
                function->inlining = Inlining::Never;
            }
            const Site* site = program.keep(Site{.exception = "System.StackOverflowException",
                                                 .location = function->location,
                                                 .method = function->display_name});
            Expr* check = build.intrinsic(Intrinsic::Require, void_type(),
                                          {build.intrinsic(Intrinsic::HasStack, bool_type())}, site);
            start_with(*function, {{.value = check, .location = function->location}});
        }
        if (!function->is_kernel && !function->info) {
            continue;
        }
        const std::vector<Function*> reached = reachable_from(function);
        if (std::ranges::none_of(reached, &Function::is_recursive)) {
            continue;
        }
        if (function->is_kernel) {
            Expr* limit = build.intrinsic(Intrinsic::LimitStack, void_type(), {build.integer(recursion_bytes)});
            start_with(*function, {{.value = limit, .location = function->location}});
        }
        if (function->info) {
            function->info->stack_bytes = stack_bytes(*function, reached);
        }
    }
}

} // namespace cudafy::passes
