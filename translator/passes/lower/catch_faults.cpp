#include "ir/call_graph.h"
#include "ir/copier.h"
#include "ir/effects.h"
#include "ir/flow.h"
#include "lower/bindings.h"
#include "lower/checks.h"
#include "lower/passes.h"

#include <algorithm>
#include <unordered_map>

namespace cudafy::passes {
namespace {

using namespace ir;

// For a function that is called under a handler, a copy that gives its exception back through a last parameter.
using Twins = std::unordered_map<const Function*, Function*>;

// A failed assertion ends a .NET program whatever is around it.
bool is_catchable(const Site* site) {
    return site && site->exception != "System.Diagnostics.DebugAssertException";
}

bool can_throw(const Function* function) {
    return (function->effects & (effect::faults | effect::bad_index)) != 0;
}

// With all that they call in turn.
std::vector<Function*> called_under_handlers(const Function& function) {
    std::vector<Function*> called;
    for (const Block* block : function.blocks) {
        for (const Statement& statement : block->statements) {
            if (block->handler && statement.value && statement.value->op == Op::Call) {
                called.push_back(statement.value->function);
            }
        }
    }
    return reachable_from(called);
}

// .NET runs a filter before the finally blocks inside its try. The import does so within one method.
void refuse_late_filter(Program& program, Function& function, std::span<Function* const> called) {
    const auto filter = std::ranges::find_if(function.blocks, &Block::has_filter);
    const auto has_finally = [](const Function* callee) {
        return std::ranges::any_of(callee->blocks, &Block::has_finally);
    };
    if (filter != function.blocks.end() &&
        (std::ranges::any_of(called, has_finally) || std::ranges::any_of(function.blocks, [](const Block* block) {
             return block->has_finally && block->handler;
         }))) {
        (*filter)->statements.push_back(program.refusal(
            Problem::Catch, "This filter could tell that the finally of a method which it guards has run before it",
            (*filter)->exit.location));
    }
}

class Catcher {
public:
    Catcher(Program& program, Function& function, const Twins& twins, bool is_twin)
        : build_(program), function_(function), twins_(twins), thrown_(program.types.thrown()),
          current_(program.new_variable(function, thrown_, "thrown")),
          outcome_(program.new_variable(function, thrown_, "outcome")) {
        outcome_->stays_whole = true;
        if (is_twin) {
            add_way_out();
        }
    }

    void run() {
        for (Block* block : std::vector(function_.blocks)) {
            if (block != way_out_) {
                convert(block);
            }
        }
        start_with(function_, {assignment(current_, build_.zero(thrown_), {}, Zeroing::Initial),
                               assignment(outcome_, build_.zero(thrown_), {}, Zeroing::Initial)});
        order_blocks(function_);
    }

private:
    Block* new_block() { return build_.program().new_block(function_, UINT32_MAX); }

    Exit any_return() { return {.value = function_.result->is_void() ? nullptr : build_.zero(function_.result)}; }

    void add_way_out() {
        Program& program = build_.program();
        Variable* result = program.new_variable(function_, program.types.pointer_to(thrown_), "thrown");
        function_.parameters.push_back(result);
        result->is_parameter = result->is_named = true;
        way_out_ = new_block();
        way_out_->statements.push_back(
            {.kind = StatementKind::Store, .address = build_.get(result), .value = build_.get(current_)});
        way_out_->exit = any_return();
    }

    void convert(Block* block) {
        end_ = block;
        handler_ = block->handler ? std::exchange(block->handler, nullptr) : way_out_;
        block->has_finally = block->has_filter = false;
        const Exit exit = block->exit;
        for (const Statement& statement : std::exchange(block->statements, {})) {
            add(statement);
        }
        end_->exit = exit;
        if (handler_ && exit.kind == ExitKind::Resume) {
            throw_from(end_, exit.value, exit.location);
        } else if (handler_ && is_catchable(exit.site)) {
            throw_from(end_, exception({nullptr, exit.site, build_.zero(long_type()), build_.zero(long_type())}),
                       exit.location);
        } else if (exit.kind == ExitKind::Resume) {
            raise(exit);
        }
    }

    void add(Statement statement) {
        const Expr* value = statement.value;
        const auto twin = handler_ && value && value->op == Op::Call ? twins_.find(value->function) : twins_.end();
        if (twin != twins_.end()) {
            return add_call(statement, twin->second);
        }
        if (value && value->is(Intrinsic::Caught)) {
            statement.value = build_.get(current_);
        } else if (const auto split =
                       handler_ && value && is_catchable(value->site) ? split_check(build_, *value) : std::nullopt) {
            for (const Requirement& requirement : split->requirements) {
                throw_unless(requirement.condition, exception(requirement), statement.location);
            }
            statement.value = split->result;
        }
        end_->statements.push_back(statement);
    }

    void add_call(Statement statement, Function* twin) {
        std::vector arguments(statement.value->operands.begin(), statement.value->operands.end());
        arguments.push_back(build_.address_of(outcome_));
        Expr* call = build_.call(twin, arguments);
        // The handler may read what the result would have replaced.
        Variable* result = statement.assigns() ? build_.program().new_variable(function_, call->type) : nullptr;
        end_->statements.push_back(result ? assignment(result, call, statement.location)
                                          : Statement{.value = call, .location = statement.location});
        Expr* type = build_.member(build_.get(outcome_), thrown_type);
        throw_unless(build_.binary(Op::Equal, type, build_.zero(type->type)), build_.get(outcome_), statement.location)
            ->statements.push_back(assignment(outcome_, build_.zero(thrown_), statement.location));
        if (result) {
            statement.value = build_.get(result);
            end_->statements.push_back(statement);
        }
    }

    Expr* exception(const Requirement& failed) {
        const std::vector<Field>& fields = thrown_->fields;
        return build_.make(Op::MakeStruct, thrown_,
                           {build_.constant(fields[thrown_type].type, type_id(failed.site->exception)),
                            build_.intrinsic(Intrinsic::SiteNumber, int_type(), {}, failed.site), failed.index,
                            failed.length, build_.integer(failed.dimension), build_.zero(fields[thrown_object].type)});
    }

    void throw_from(Block* block, Expr* exception, Location location) {
        block->statements.push_back(assignment(current_, exception, location));
        block->exit = jump_to(handler_, location);
    }

    // Gives the block that throws.
    Block* throw_unless(Expr* condition, Expr* exception, Location location) {
        Block* failure = new_block();
        throw_from(failure, exception, location);
        end_ = branch_unless(build_.program(), function_, *end_, condition, failure, location);
        return failure;
    }

    void raise(const Exit& exit) {
        const auto part = [&](ThrownField field) { return build_.member(build_.clone(exit.value), field); };
        end_->statements.push_back(
            {.value = build_.intrinsic(Intrinsic::Raise, void_type(),
                                       {part(thrown_site), part(thrown_index), part(thrown_length), part(thrown_axis)},
                                       exit.site),
             .location = exit.location});
        end_->exit = any_return();
    }

    Builder build_;
    Function& function_;
    const Twins& twins_;
    const Type* thrown_;
    // The exception that a handler is entered with, and the one that a call gives back.
    Variable* current_;
    Variable* outcome_;
    Block* way_out_ = nullptr;
    Block* handler_ = nullptr;
    Block* end_ = nullptr;
};

bool deals_with_exceptions(const Function* function) {
    return std::ranges::any_of(
        function->blocks, [](const Block* block) { return block->handler || block->exit.kind == ExitKind::Resume; });
}

} // namespace

void catch_faults(Program& program) {
    std::vector<Function*> dealers;
    std::ranges::copy_if(program.functions, std::back_inserter(dealers), deals_with_exceptions);
    if (dealers.empty()) {
        return;
    }
    for (Function* function : dealers) {
        refuse_late_filter(program, *function, called_under_handlers(*function));
    }
    Twins twins;
    for (const Function* function : dealers) {
        for (const Function* callee : called_under_handlers(*function)) {
            if (can_throw(callee) && !twins.contains(callee)) {
                Function& twin = *(twins[callee] = clone_function(program, *callee));
                twin.name += "_guarded";
                twin.qualified_name += "_guarded";
                twin.info.reset();
            }
        }
    }
    for (const auto& [original, twin] : twins) {
        Catcher(program, *twin, twins, true).run();
    }
    for (Function* function : dealers) {
        Catcher(program, *function, twins, false).run();
    }
    collect_functions(program);
    for (Function* function : program.functions) {
        function->effects = effect::all;
        simplify(program, *function);
        function->effects = effects_of(*function);
    }
    collect_functions(program);
}

} // namespace cudafy::passes
