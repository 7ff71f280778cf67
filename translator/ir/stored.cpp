#include "ir/stored.h"

#include "ir/call_graph.h"
#include "ir/flow.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

constexpr std::size_t most_nodes = 8000;
constexpr std::size_t most_bytes = 96 << 10;

// Writes or reads, so that one description of each thing serves both.
class Archive {
public:
    explicit Archive(Program* program = nullptr) : program_(program) {}
    Archive(Program& program, std::string_view input) : program_(&program), reads_(true), input_(input) {}

    std::string output;
    std::vector<Global*> globals;
    std::vector<const Site*> sites;

    template <typename... Parts>
    void operator()(Parts&... parts) {
        (move(parts), ...);
    }

private:
    template <typename Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void move(Number& number) {
        constexpr unsigned more = 0x80;
        auto bits = reads_ ? 0 : static_cast<std::uint64_t>(number);
        for (unsigned shift = 0, byte = more; byte >= more; shift += 7) {
            if (!reads_) {
                byte = bits % more + (bits >= more ? more : 0);
                bits /= more;
                output += static_cast<char>(byte);
            } else if (input_.empty() || shift >= 64) {
                fail(ErrorKind::Input, "A kernel's stored code is damaged.");
            } else {
                byte = static_cast<unsigned char>(input_.front());
                input_.remove_prefix(1);
                bits |= std::uint64_t{byte % more} << shift;
            }
        }
        if (reads_) {
            number = static_cast<Number>(bits);
        }
    }

    template <typename Value>
    Value moved(Value value) {
        move(value);
        return value;
    }

    template <typename List>
        requires requires(List list) { list.resize(0); }
    void move(List& list) {
        list.resize(std::min(moved(list.size()), reads_ ? input_.size() : list.size()));
        for (auto& item : list) {
            move(item);
        }
    }

    // A thing that has an identity is described where it is first met, and is a number from then on.
    template <typename Thing>
    bool is_new(Thing*& thing, std::vector<Thing*>& known, const auto& make) {
        const auto found = reads_ ? known.end() : std::ranges::find(known, thing);
        const std::size_t number = moved<std::size_t>(reads_ || !thing ? 0 : found - known.begin() + 1);
        if (number == known.size() + 1) {
            known.push_back(thing = reads_ ? make() : thing);
            return true;
        }
        thing = number == 0 ? nullptr : known.at(number - 1);
        return false;
    }

    void move(const Type*& type) {
        const Type shape = reads_ ? Type() : Type{.kind = type->kind, .element = type->element, .rank = type->rank};
        const TypeKind kind = moved(shape.kind);
        const std::uint8_t rank = kind == TypeKind::Struct ? moved(shape.rank) : 0;
        if (kind == TypeKind::Pointer || rank != 0) {
            const Type* element = moved(shape.element);
            type = rank != 0 ? program_->types.array_of(element, rank) : program_->types.pointer_to(element);
        } else if (kind != TypeKind::Struct) {
            type = scalar_type(kind);
        } else if (is_new(type, structs_, [&] { return program_->types.new_struct(); })) {
            Type& own = const_cast<Type&>(*type);
            (*this)(own.size, own.alignment, own.has_pointers, own.has_overlap, own.dissolves, own.is_native, own.name,
                    own.qualified_name, own.header, own.fields);
        }
    }

    void move(Field& field) {
        (*this)(field.name, field.type, field.offset, field.count, field.index, field.misaligned);
    }

    void move(Global*& global) {
        if (is_new(global, globals, [&] { return program_->new_global(); })) {
            (*this)(global->name, global->qualified_name, global->type, global->storage, global->count,
                    global->alignment, global->data, global->is_const, global->has_no_elements, global->rows_of,
                    global->row_lengths);
        }
    }

    void move(const Site*& site) {
        if (is_new(site, sites, [&] { return program_->keep(Site()); })) {
            Site& own = const_cast<Site&>(*site);
            (*this)(own.next_exception, own.location, own.only_with_checks);
        }
    }

    void move(Location& location) {
        if (is_new(location.file, files_, [&] { return program_->keep_bytes(moved(std::string())); }) && !reads_) {
            moved(*location.file);
        }
        (*this)(location.line, location.is_in_library);
    }

    void move(Variable*& variable) {
        const std::size_t number = moved<std::size_t>(reads_ || !variable ? 0 : variable->id + 1);
        variable = number == 0 ? nullptr : function_->variables.at(number - 1);
    }

    void move(Block*& block) { block = function_->blocks.at(moved(reads_ ? 0 : block->id)); }

    void move(Expr*& expr) {
        if (!moved(!reads_ && expr)) {
            return;
        }
        std::vector<Expr*> operands =
            reads_ ? std::vector<Expr*>() : std::vector(expr->operands.begin(), expr->operands.end());
        move(operands);
        expr = reads_ ? program_->new_expr(Op::Constant, nullptr, operands) : expr;
        (*this)(expr->op, expr->type, expr->site);
        switch (expr->op) {
        case Op::Constant: return move(expr->bits);
        case Op::Text: expr->text = program_->keep(moved(reads_ ? std::u16string() : *expr->text)); return;
        case Op::Bytes: expr->bytes = program_->keep_bytes(moved(reads_ ? std::string() : *expr->bytes)); return;
        case Op::Get:
        case Op::AddressOf: return move(expr->variable);
        case Op::GlobalAddress: return move(expr->global);
        case Op::FunctionId:
        case Op::Call: return move(expr->function);
        case Op::FieldAddress:
        case Op::Member: {
            const Type* owner = expr->op == Op::Member ? operands.at(0)->type : operands.at(0)->type->element;
            expr->field = &owner->fields.at(moved(reads_ ? 0 : expr->field->index));
            return;
        }
        case Op::Intrinsic: return (*this)(expr->intrinsic, expr->ordering, expr->scope);
        default: return move(expr->cannot_wrap);
        }
    }

    void move(Statement& statement) {
        (*this)(statement.kind, statement.zeroing, statement.variable, statement.address, statement.value,
                statement.location);
    }

    void move(Function*& function) {
        if (!is_new(function, functions_, [&] { return program_->new_function(); })) {
            return;
        }
        Function* caller = std::exchange(function_, function);
        (*this)(function->name, function->location, function->result, function->is_kernel, function->inlining,
                function->effects, function->max_threads, function->min_blocks);
        for (std::size_t id = 0, count = moved(function->variables.size()); id < count; ++id) {
            Variable& own = reads_ ? *program_->new_variable(*function, nullptr) : *function->variables[id];
            (*this)(own.name, own.type, own.count, own.alignment, own.is_parameter, own.is_array, own.is_length,
                    own.is_named, own.stays_whole, own.is_in_memory);
        }
        for (const std::size_t count = moved(function->blocks.size()); function->blocks.size() < count;) {
            program_->new_block(*function, 0);
        }
        move(function->parameters);
        for (Block* block : function->blocks) {
            Exit& exit = block->exit;
            (*this)(block->order, block->inner_order, block->statements, exit.kind, exit.value, exit.targets, exit.site,
                    exit.location);
        }
        if (reads_) {
            order_blocks(*function);
        }
        function_ = caller;
    }

    Program* program_;
    bool reads_ = false;
    std::string_view input_;
    std::vector<const Type*> structs_;
    std::vector<const std::string*> files_;
    std::vector<Function*> functions_;
    Function* function_ = nullptr;
};

bool can_store(Function& kernel) {
    std::size_t nodes = 0;
    const auto is_plain = [&](const Function* function) {
        for_each_node(*function, [&](const Expr& node) {
            nodes += node.op == Op::Unknown || node.op == Op::Invoke || node.does(Action::Wait) ? most_nodes : 1;
        });
        return !function->is_recursive && nodes < most_nodes &&
               std::ranges::none_of(
                   function->blocks,
                   [](const Block* block) {
                       return std::ranges::any_of(block->statements, [](const Statement& statement) {
                           return statement.kind > StatementKind::Evaluate;
                       });
                   });
    };
    return !kernel.accesses->has_foreign_code && std::ranges::all_of(reachable_from(&kernel), is_plain);
}

} // namespace

std::shared_ptr<const StoredKernel> store_kernel(Program& program, Function& kernel) {
    if (!can_store(kernel)) {
        return nullptr;
    }
    Archive archive(&program);
    Function* root = &kernel;
    archive(program.types.has_lower_bounds, root);
    return archive.output.size() > most_bytes ? nullptr
                                              : std::make_shared<StoredKernel>(StoredKernel{
                                                    std::move(archive.output), archive.globals, archive.sites});
}

std::string finish_storing(const StoredKernel& stored, const Symbols& symbols) {
    Archive archive;
    for (Global* global : stored.globals) {
        archive(global->symbol);
    }
    for (const Site* site : stored.sites) {
        const auto found = symbols.site_numbers.find(site);
        // One that has none was in dead code.
        std::uint32_t number = found != symbols.site_numbers.end() ? found->second : INT32_MAX / 2;
        archive(number);
    }
    return stored.bytes + archive.output;
}

Function& load_kernel(Program& program, std::string_view bytes) {
    Archive archive(program, bytes);
    Function* root = nullptr;
    archive(program.types.has_lower_bounds, root);
    for (Global* global : archive.globals) {
        archive(global->symbol);
    }
    for (const Site* site : archive.sites) {
        archive(const_cast<Site*>(site)->number.emplace());
    }
    program.roots = {root};
    collect_functions(program);
    return *root;
}

} // namespace cudafy::ir
