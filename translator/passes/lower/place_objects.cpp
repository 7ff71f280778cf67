#include "analysis/loops.h"
#include "ir/call_graph.h"
#include "ir/effects.h"
#include "lower/arena.h"
#include "lower/bindings.h"
#include "lower/escapes.h"
#include "lower/passes.h"

#include <algorithm>
#include <unordered_set>

namespace cudafy::passes {
namespace {

using namespace ir;

class Placer {
public:
    explicit Placer(Program& program)
        : program_(program), build_(program), arena_(program),
          needs_headers_(std::ranges::any_of(program.functions, [](const Function* function) {
              return has_node(*function, [](const Expr& node) { return node.is(Intrinsic::TypeOf); });
          })) {}

    bool run() {
        // All are looked at before any changes, since each is known to its callers by its Accesses.
        std::map<const Function*, Escapes> escapes;
        for (const Function* function : program_.functions) {
            if (has_statement(function->blocks, makes_storage)) {
                const Escapes& found = escapes.try_emplace(function, *function).first->second;
                if (found.any_outlives_call()) {
                    leakers_.insert(function);
                }
            }
        }
        find_leakers();
        bool changed = false;
        for (Function* function : program_.functions) {
            const auto own = escapes.find(function);
            changed |= place(*function, own != escapes.end() ? &own->second : nullptr);
        }
        for (Function* root : changed ? program_.roots : std::vector<Function*>()) {
            if (root->is_kernel &&
                std::ranges::any_of(reachable_from(root), [&](Function* one) { return users_.contains(one); })) {
                arena_.open(*root);
            }
        }
        return changed;
    }

private:
    template <typename Test>
    static bool has_statement(std::span<Block* const> blocks, Test test) {
        return std::ranges::any_of(blocks,
                                   [&](const Block* block) { return std::ranges::any_of(block->statements, test); });
    }

    bool calls_leaker(std::span<Block* const> blocks) const {
        return has_statement(blocks, [&](const Statement& statement) {
            return statement.value && statement.value->op == Op::Call && leakers_.contains(statement.value->function);
        });
    }

    // What a callee made is at an unknown place to its caller.
    void find_leakers() {
        for (std::size_t known = 0; std::exchange(known, leakers_.size()) != leakers_.size();) {
            for (const Function* function : program_.functions) {
                const Accesses& accesses = *function->accesses;
                if ((accesses.returned.contains(place::unknown) || accesses.kept.contains(place::unknown)) &&
                    calls_leaker(function->blocks)) {
                    leakers_.insert(function);
                }
            }
        }
    }

    bool place(Function& function, const Escapes* escapes) {
        const std::vector<const Variable*> homeless = escapes ? escapes->homeless() : std::vector<const Variable*>();
        const bool uses_arena = !homeless.empty() || calls_leaker(function.blocks);
        if (!homeless.empty()) {
            release_in_loops(function, *escapes);
        }
        if (uses_arena) {
            users_.insert(&function);
            if (!function.is_kernel && !leakers_.contains(&function)) {
                arena_.release_on_return(function);
            }
        }
        const std::vector<Escapes::Move> moves = escapes ? escapes->moves() : std::vector<Escapes::Move>();
        for (const Escapes::Move& move : moves) {
            make_way(function, move);
        }
        homes_.clear();
        for (const Variable* variable : std::vector(function.variables)) {
            if (std::ranges::count(homeless, variable) != 0) {
                Variable* pointer =
                    program_.new_variable(function, program_.types.pointer_to(variable->type), variable->name);
                homes_[variable] = build_.get(pointer);
            } else if (needs_headers_ && variable->class_id != 0 && variable->is_in_memory) {
                Variable* whole = program_.new_variable(function, with_header(variable->type), variable->name);
                homes_[variable] = build_.field_address(build_.address_of(whole), whole->type->fields.back());
            }
        }
        if (!homes_.empty()) {
            move_variables(function);
        }
        return uses_arena || !homes_.empty() || !moves.empty();
    }

    // Before the object is made anew, the old one goes to a second variable if it is still referred to.
    void make_way(Function& function, const Escapes::Move& move) {
        const auto [storage, holder] = move;
        Variable* older = program_.new_variable(function, storage->type, "older");
        older->class_id = storage->class_id;
        const auto address = [&](Variable* object) { return build_.bit_cast(holder->type, build_.address_of(object)); };
        const auto if_held = [&](Expr* then, Variable* otherwise) {
            Expr* is_held = build_.binary(Op::Equal, build_.get(holder), address(move.storage));
            return build_.make(Op::Select, then->type, {is_held, then, build_.get(otherwise)});
        };
        for (Block* block : function.blocks) {
            for (const Statement& statement : std::exchange(block->statements, {})) {
                if (makes_storage(statement) && statement.variable == storage) {
                    block->statements.push_back(
                        assignment(older, if_held(build_.get(storage), older), statement.location));
                    block->statements.push_back(
                        assignment(holder, if_held(address(older), holder), statement.location));
                }
                block->statements.push_back(statement);
            }
        }
        start_with(function, {assignment(older, build_.zero(older->type), {}, Zeroing::Fresh)});
    }

    void release_in_loops(Function& function, const Escapes& escapes) {
        const Loops loops(function, Dominators(function));
        const auto allocates = [&](const Statement& statement) {
            return makes_storage(statement) && std::ranges::count(escapes.homeless(), statement.variable) != 0;
        };
        const auto closes = [&](const Statement& statement) { return Arena::ends_objects(function, statement); };
        std::vector<std::vector<Block*>> chosen;
        for (const Block* header : function.blocks) {
            const std::vector<Block*> loop =
                loops.is_header(header) ? loops.blocks(function, header) : std::vector<Block*>();
            if (has_statement(loop, allocates) && !calls_leaker(loop) && !has_statement(loop, closes) &&
                escapes.all_end_with_round(loop)) {
                chosen.push_back(loop);
            }
        }
        for (const std::vector<Block*>& loop : chosen) {
            arena_.release_each_round(function, loop);
        }
    }

    const Type* with_header(const Type* type) {
        const Type*& known = headed_[type];
        if (!known) {
            Type* whole = program_.types.new_struct();
            const Type* word = scalar_type(TypeKind::UInt32);
            whole->name = whole->qualified_name = (type->is_native ? "Reference" : type->name) + " object";
            if (type->alignment > word->size) {
                append_field(*whole, "spare", word, type->alignment / word->size - 1);
            }
            append_field(*whole, "type", word);
            append_field(*whole, "value", type);
            known = whole;
        }
        return known;
    }

    void move_variables(Function& function) {
        std::unordered_set<const Variable*> unsized;
        has_statement(function.blocks, [&](const Statement& statement) {
            if (statement.kind == StatementKind::Reserve && statement.address->op == Op::AddressOf) {
                unsized.insert(statement.address->variable);
            }
            return false;
        });
        for (Block* block : function.blocks) {
            for (const Statement& statement : std::exchange(block->statements, {})) {
                if (statement.kind == StatementKind::Reserve && statement.address->op == Op::AddressOf) {
                    allocate(function, *block, *statement.address->variable, count_of(statement.value),
                             statement.location);
                } else if (!statement.assigns() || !homes_.contains(statement.variable)) {
                    block->statements.push_back(statement);
                } else if (!unsized.contains(statement.variable)) {
                    assign(function, *block, statement);
                }
            }
        }
        rewrite(function, [&](Expr* node) {
            const auto home = node->names_variable() ? homes_.find(node->variable) : homes_.end();
            return home == homes_.end()        ? node
                   : node->op == Op::AddressOf ? build_.clone(home->second)
                                               : build_.load(build_.clone(home->second));
        });
    }

    // No array has more elements than the largest int, so anything above that will not fit.
    Expr* count_of(Expr* array) {
        const Type* number = scalar_type(TypeKind::UInt64);
        Expr* count = nullptr;
        for (std::size_t part = 1; part <= array->type->rank; ++part) {
            Expr* length = build_.convert(number, build_.member(build_.clone(array), part));
            count = count ? build_.intrinsic(
                                Intrinsic::Min, number,
                                {build_.binary(Op::Multiply, count, length), build_.constant(number, UINT32_MAX)})
                          : length;
        }
        return count;
    }

    void allocate(const Function& function, Block& block, const Variable& storage, Expr* count, Location location) {
        std::ranges::copy(arena_.allocate(homes_[&storage]->variable, storage, count,
                                          {.location = location, .method = function.display_name}),
                          std::back_inserter(block.statements));
    }

    void assign(const Function& function, Block& block, const Statement& statement) {
        const Variable& storage = *statement.variable;
        const Expr* home = homes_[&storage];
        const auto store = [&](Expr* address, Expr* value) {
            block.statements.push_back(
                {.kind = StatementKind::Store, .address = address, .value = value, .location = statement.location});
        };
        if (statement.zeroing == Zeroing::Fresh && home->op == Op::Get) {
            allocate(function, block, storage,
                     build_.constant(scalar_type(TypeKind::UInt64), std::max(storage.count, 1U)), statement.location);
        } else if (statement.zeroing == Zeroing::Fresh) {
            Variable* whole = home->operands[0]->variable;
            const Field& id = whole->type->fields.end()[-2];
            block.statements.push_back(assignment(whole, build_.zero(whole->type), statement.location, Zeroing::Fresh));
            store(build_.field_address(build_.address_of(whole), id), build_.constant(id.type, storage.class_id));
        }
        if (statement.zeroing != Zeroing::Fresh || !statement.value->is_constant(0)) {
            store(build_.clone(home), statement.value);
        }
    }

    Program& program_;
    Builder build_;
    Arena arena_;
    bool needs_headers_;
    // Those that leave something in the arena for their caller, and all that use it.
    std::unordered_set<const Function*> leakers_;
    std::unordered_set<const Function*> users_;
    std::map<const Type*, const Type*> headed_;
    // The new address of each variable that moves.
    std::map<const Variable*, const Expr*> homes_;
};

} // namespace

void place_objects(Program& program) {
    if (Placer(program).run()) {
        settle_bindings(program);
    }
}

} // namespace cudafy::passes
