#include "lower/arena.h"

#include "lower/bindings.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// On the thread's stack. A loop's goes on in blocks from its workspace.
constexpr std::uint32_t loop_bytes = 2 << 10;
constexpr std::uint32_t kernel_bytes = 16 << 10;
constexpr std::uint32_t least_alignment = 8;

constexpr const char* is_full =
    "The objects and arrays do not fit the thread's arena. For a loop, raise GPGPU.ArenaBytes; "
    "a kernel's thread has 16 KB";

const Type* number_type() {
    return scalar_type(TypeKind::UInt64);
}

bool is_meeting(const Expr& node) {
    return node.does(Action::Barrier) || node.does(Action::Exchange);
}

} // namespace

Arena::Arena(Program& program) : build_(program), global_(program.new_global()) {
    Type* type = program.types.new_struct();
    type->is_native = true;
    type->name = "cudafy::Arena";
    type->header = "arena";
    for (const char* field : {"top", "end", "blocks", "level"}) {
        append_field(*type, field, number_type());
    }
    *global_ = {.name = "arena", .type = type, .storage = Storage::Bound};
}

std::vector<Statement> Arena::allocate(Variable* pointer, const Variable& storage, Expr* count, Site where) {
    const Location location = where.location;
    Expr* bytes = build_.binary(Op::Multiply, count, build_.constant(number_type(), storage.type->size));
    Expr* memory =
        build_.intrinsic(Intrinsic::Allocate, build_.program().types.pointer_to(void_type()),
                         {build_.address_of(global_), bytes,
                          build_.integer(std::max({storage.alignment, storage.type->alignment, least_alignment})),
                          build_.constant(scalar_type(TypeKind::UInt32), storage.class_id)});
    where.exception = "System.OutOfMemoryException";
    where.message = is_full;
    Expr* exists = build_.binary(Op::NotEqual, build_.get(pointer), build_.zero(pointer->type));
    return {assignment(pointer, build_.bit_cast(pointer->type, memory), location),
            {.value = build_.intrinsic(Intrinsic::Require, void_type(), {exists}, build_.program().keep(where)),
             .location = location}};
}

Statement Arena::mark(Variable* variable) {
    return assignment(variable, build_.load(build_.address_of(global_)), {});
}

Statement Arena::release(Variable* mark) {
    return {.kind = StatementKind::Store, .address = build_.address_of(global_), .value = build_.get(mark)};
}

void Arena::release_on_return(Function& function) {
    Variable* start = build_.program().new_variable(function, global_->type, "mark");
    start_with(function, {mark(start)});
    for (Block* block : function.blocks) {
        if (block->exit.kind == ExitKind::Return) {
            block->statements.push_back(release(start));
        }
    }
}

void Arena::release_each_round(Function& function, std::span<Block* const> loop) {
    Variable* start = build_.program().new_variable(function, global_->type, "mark");
    for (Block* from : loop.front()->predecessors) {
        if (std::ranges::count(loop, from) == 0) {
            from->statements.push_back(mark(start));
        }
    }
    loop.front()->statements.insert(loop.front()->statements.begin(), release(start));
}

bool Arena::ends_objects(const Function& kernel, const Statement& statement) {
    return is_loop(kernel) && statement.value && is_meeting(*statement.value);
}

void Arena::open(Function& kernel) {
    Program& program = build_.program();
    const bool takes_blocks = is_loop(kernel);
    const auto close = [&] {
        return Statement{.value = build_.intrinsic(Intrinsic::CloseArena, void_type(), {build_.address_of(global_)})};
    };
    const bool meets = has_node(kernel, is_meeting);
    for (Block* block : takes_blocks ? kernel.blocks : std::vector<Block*>()) {
        for (const Statement& statement : std::exchange(block->statements, {})) {
            const bool ends_round = statement.value && statement.value->is(Intrinsic::EnterRound) &&
                                    statement.value->operands[0]->is_constant(0);
            if (ends_objects(kernel, statement) || (meets && ends_round)) {
                block->statements.push_back(close());
            }
            block->statements.push_back(statement);
        }
        if (block->exit.kind == ExitKind::Return) {
            block->statements.push_back(close());
        }
    }
    const std::uint32_t bytes = takes_blocks ? loop_bytes : kernel_bytes;
    Variable* first = program.new_variable(kernel, number_type(), "objects");
    first->count = bytes / number_type()->size;
    Variable* state = program.new_variable(kernel, global_->type, "arena");
    Expr* workspace = takes_blocks ? build_.get(workspace_of(program, kernel)) : build_.zero(number_type());
    start_with(kernel, {{.value = build_.intrinsic(
                             Intrinsic::OpenArena, void_type(),
                             {build_.address_of(state), build_.address_of(first), build_.integer(bytes), workspace})},
                        binding(program, global_, build_.address_of(state))});
    if (takes_blocks) {
        kernel.info->takes_blocks = true;
    }
}

} // namespace cudafy::passes
