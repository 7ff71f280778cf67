#include "analysis/points_to.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/effects.h"
#include "lower/bindings.h"
#include "lower/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr const char* outlives =
    "An object or array that a thread makes cannot be kept where others find it, as it ends with the thread's work";

bool stores_reference(const Statement& statement) {
    return statement.kind == StatementKind::Store && statement.value->type->has_pointers &&
           !statement.value->is_constant();
}

bool is_in_collection(const Expr& address) {
    return address.op == Op::FieldAddress &&
           address.operands[0]->type->element->qualified_name.starts_with("System.Collections.");
}

void refuse_certain_stores(Program& program, Function& kernel) {
    std::optional<PointsTo> points_to;
    for (Block* block : kernel.blocks) {
        for (Statement& statement : block->statements) {
            if (stores_reference(statement) &&
                (points_to ? *points_to : points_to.emplace(kernel)).is_callers(*statement.address) &&
                points_to->is_own(*statement.value)) {
                statement = is_in_collection(*statement.address)
                                ? program.refusal(Problem::SharedCollection,
                                                  "This grows a collection that the loop's iterations share",
                                                  statement.location)
                                : program.refusal(Problem::Escape, outlives, statement.location);
            }
        }
    }
}

// Adds a check before each store of a reference that may be into a loop's graph.
class Guard {
public:
    Guard(Program& program, Function& loop) : build_(program), loop_(loop) {}

    bool run() {
        for (Function* function : reachable_from(&loop_)) {
            PointsTo points_to(*function);
            for (Block* block : function->blocks) {
                for (const Statement& statement : std::exchange(block->statements, {})) {
                    if (stores_reference(statement) && loop_.graph_slots.contains(statement.value->type) &&
                        points_to.space_of(*statement.address) != AddressSpace::Local &&
                        !(function == &loop_ && points_to.is_callers(*statement.value))) {
                        block->statements.push_back(check(*function, statement));
                    }
                    block->statements.push_back(statement);
                }
            }
        }
        if (extents_) {
            Variable* given =
                add_supplied_parameter(build_.program(), loop_, {.name = "extents", .supply = Supply::Extents});
            start_with(loop_, {binding(build_.program(), extents_, build_.get(given))});
        }
        return extents_ != nullptr;
    }

private:
    Expr* is_in_graph(const Expr* pointer) {
        if (!extents_) {
            *(extents_ = build_.program().new_global()) = {
                .name = "extents", .type = scalar_type(TypeKind::UInt64), .storage = Storage::Bound};
        }
        return build_.intrinsic(Intrinsic::IsInGraph, bool_type(),
                                {build_.pointer_cast(void_type(), build_.clone(pointer)), build_.address_of(extents_)});
    }

    // The host needs no address to know a null or an empty array, and a raw pointer is only a number to it.
    Expr* is_known_to_host(Expr* value) {
        const Type* type = value->type;
        const auto part = [&](std::size_t index) { return build_.member(build_.clone(value), index); };
        if (type->is_pointer()) {
            return build_.binary(Op::OrElse, build_.binary(Op::Equal, build_.clone(value), build_.zero(type)),
                                 is_in_graph(value));
        }
        if (type->rank == 1) {
            return build_.binary(Op::OrElse, build_.binary(Op::Equal, part(1), build_.integer(0)),
                                 is_in_graph(part(0)));
        }
        Expr* all = build_.boolean(true);
        for (const Field& field : type->fields) {
            if (field.count == 0 && field.type->has_pointers &&
                (type->is_native || loop_.graph_slots.contains(field.type))) {
                all = build_.binary(Op::AndAlso, all, is_known_to_host(part(field.index)));
            }
        }
        return all;
    }

    Statement check(const Function& function, const Statement& store) {
        const Site* site = build_.program().keep(Site{.exception = "System.NotSupportedException",
                                                      .message = outlives,
                                                      .location = store.location,
                                                      .method = function.display_name});
        Expr* holds =
            build_.binary(Op::OrElse, build_.negation(is_in_graph(store.address)), is_known_to_host(store.value));
        return {.value = build_.intrinsic(Intrinsic::Require, void_type(), {holds}, site), .location = store.location};
    }

    Builder build_;
    Function& loop_;
    Global* extents_ = nullptr;
};

bool writes_its_graph(const Function& loop) {
    const auto is_graphs = [&](Place place) {
        const std::size_t parameter = (place - place::target_of(0)) / 2;
        return place >= place::target_of(0) &&
               (place == place::beyond(parameter) || loop.parameters[parameter]->is_shared_variable);
    };
    return !loop.graph_slots.empty() && std::ranges::any_of(loop.accesses->written, is_graphs);
}

} // namespace

void check_lifetimes(Program& program) {
    bool changed = false;
    for (Function* root : program.roots) {
        if (root->is_kernel) {
            refuse_certain_stores(program, *root);
        }
        if (writes_its_graph(*root)) {
            changed |= Guard(program, *root).run();
            root->info->stores_references = std::ranges::any_of(reachable_from(root), [&](const Function* function) {
                return std::ranges::any_of(function->blocks, [&](const Block* block) {
                    return std::ranges::any_of(block->statements, [&](const Statement& statement) {
                        return stores_reference(statement) && root->graph_slots.contains(statement.value->type);
                    });
                });
            });
        }
    }
    if (changed) {
        settle_bindings(program);
    }
}

} // namespace cudafy::passes
