#include "analysis/frames.h"
#include "ir/call_graph.h"
#include "lower/passes.h"

#include <fmt/core.h>

#include <unordered_map>

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::uint64_t max_shared_bytes = 48 << 10;
// A GPU thread has 512 KB, with what the compiler keeps there.
constexpr std::uint64_t max_local_bytes = 500 << 10;
constexpr std::uint64_t max_parameter_bytes = 4 << 10;

void refuse_unknown_sizes(Program& program, Function& function) {
    for (Block* block : function.blocks) {
        for (Statement& statement : block->statements) {
            if (statement.kind == StatementKind::Reserve) {
                statement = program.refusal(Problem::VariableSize, "The size of this shared array is not a constant",
                                            statement.location);
            }
        }
    }
}

std::uint64_t shared_bytes(Function& kernel) {
    std::set<const Global*> seen;
    std::uint64_t bytes = 0;
    for (const Function* function : reachable_from(&kernel)) {
        for_each_node(*function, [&](const Expr& node) {
            if (node.op == Op::GlobalAddress && node.global->storage == Storage::Shared &&
                seen.insert(node.global).second) {
                // With the padding that the next array may need.
                bytes += align_up(std::uint64_t{node.global->count} * node.global->type->size,
                                  std::max(node.global->alignment, 1U));
            }
        });
    }
    return bytes;
}

// Along the heaviest chain of calls.
std::uint64_t local_bytes(Function& kernel) {
    std::unordered_map<const Function*, std::uint64_t> needs;
    for (const Function* function : reachable_from(&kernel)) {
        std::uint64_t below = 0;
        for (const Function* callee : callees(*function)) {
            below = std::max(below, needs[callee]);
        }
        needs[function] = frame_bytes(*function) + below;
    }
    return needs[&kernel];
}

std::uint64_t parameter_bytes(const Function& kernel) {
    std::uint64_t bytes = 0;
    for (const Variable* parameter : kernel.parameters) {
        bytes = align_up(bytes, parameter->type->alignment) + parameter->type->size;
    }
    return bytes;
}

} // namespace

void check_sizes(Program& program, Function& function) {
    refuse_unknown_sizes(program, function);
    const auto limit = [&](const char* what, std::uint64_t bytes, std::uint64_t most) {
        if (bytes > most) {
            function.blocks.front()->statements.push_back(program.refusal(
                Problem::TooLarge, fmt::format("The {} take {} bytes, and at most {} fit", what, bytes, most),
                function.location));
        }
    };
    if (function.is_kernel) {
        limit("kernel's shared arrays", shared_bytes(function), max_shared_bytes);
        limit("kernel's local arrays", local_bytes(function), max_local_bytes);
        limit("kernel's parameters", parameter_bytes(function), max_parameter_bytes);
    }
    if (function.is_recursive) {
        limit("recursive method's local arrays", frame_bytes(function), recursion_bytes / 2);
    }
}

} // namespace cudafy::passes
