#include "ir/builder.h"
#include "lower/passes.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// A GPU thread has 512 KB for all its locals.
constexpr std::int64_t max_array_bytes = 256 << 10;

// Negative if a length is.
std::optional<std::int64_t> element_count(const Expr& array) {
    std::int64_t count = 1;
    for (const Expr* length : array.operands.subspan(1, array.type->rank)) {
        if (!length->is_constant()) {
            return std::nullopt;
        }
        count = length->bits < 0 || count < 0 ? -1 : std::min(count * length->bits, std::int64_t{INT32_MAX});
    }
    return count;
}

} // namespace

bool resolve_sizes(Program& program, Function& function) {
    bool changed = false;
    for (Block* block : function.blocks) {
        for (Statement& statement : block->statements) {
            if (statement.kind != StatementKind::Reserve) {
                continue;
            }
            const auto count = element_count(*statement.value);
            if (!count) {
                continue;
            }
            const Expr& storage = *statement.address;
            const std::int64_t bytes = *count * storage.type->element->size;
            if (storage.op == Op::AddressOf && (bytes < 0 || bytes > max_array_bytes)) {
                // It is left for the arena.
                continue;
            }
            if (bytes < 0) {
                statement =
                    program.refusal(Problem::VariableSize, "This array has a negative length", statement.location);
            } else if (bytes > max_array_bytes) {
                statement = program.refusal(
                    Problem::TooLarge,
                    fmt::format("This array takes {} bytes, and at most {} fit", bytes, max_array_bytes),
                    statement.location);
            } else {
                // C has no empty arrays.
                (storage.op == Op::AddressOf ? storage.variable->count : storage.global->count) =
                    static_cast<std::uint32_t>(std::max<std::int64_t>(*count, 1));
                statement = {.value = Builder(program).integer(0)};
            }
            changed = true;
        }
    }
    return changed;
}

} // namespace cudafy::passes
