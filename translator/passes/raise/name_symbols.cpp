#include "raise/identifiers.h"
#include "raise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// Finds what belongs at file scope.
class Collector {
public:
    explicit Collector(Program& program) : program_(program), symbols_(program.symbols) {}

    void run() {
        for (const Type* type : program_.marked_types) {
            note(type);
        }
        for (const std::string& file : program_.manifest.includes) {
            note_header("\"" + file + "\"", symbols_.function_includes);
        }
        symbols_.has_foreign_code = !program_.manifest.functions.empty();
        for (const Function* function : program_.functions) {
            note(function->result);
            for (const Variable* variable : function->variables) {
                note(variable->type);
            }
            for_each_node(*function,
                          [&](const Expr& node) { note(function->plain ? function->plain : function, node); });
        }
        for (Global* global : symbols_.has_foreign_code ? program_.marked_globals : std::vector<Global*>()) {
            note(global->type);
            note(nullptr, global);
        }
        while (!pointed_to_.empty()) {
            const Type* next = pointed_to_.back();
            pointed_to_.pop_back();
            note(next);
        }
        std::erase_if(symbols_.globals,
                      [&](const Global* global) { return global->storage == Storage::Shared && users_[global]; });
    }

private:
    void note_header(const std::string& header, std::vector<std::string>& includes) {
        if (!is_users_header(header)) {
            return;
        }
        const std::string file = header.substr(1, header.size() - 2);
        if (std::ranges::count(symbols_.struct_includes, file) + std::ranges::count(symbols_.function_includes, file) ==
            0) {
            includes.push_back(file);
        }
    }

    void note(const Type* type) {
        if ((!type->is_struct() && !type->is_pointer()) || !seen_types_.insert(type).second) {
            return;
        }
        if (type->is_pointer()) {
            return pointed_to_.push_back(type->element);
        }
        for (const Field& field : type->fields) {
            note(field.type);
        }
        note_header(type->header, symbols_.struct_includes);
        symbols_.structs.push_back(type);
    }

    void note(const Function* user, Global* global) {
        const auto [known, is_new] = users_.emplace(global, user);
        known->second = known->second == user ? user : nullptr;
        if (is_new && global->rows_of) {
            note(user, global->rows_of);
        }
        if (is_new) {
            symbols_.globals.push_back(global);
        }
    }

    void note(const Function* user, const Expr& node) {
        note(node.type);
        if (node.op == Op::GlobalAddress) {
            note(user, node.global);
        } else if (node.op == Op::FunctionId) {
            symbols_.function_ids.emplace(node.function, symbols_.function_ids.size() + 1);
        } else if (node.op == Op::Foreign) {
            symbols_.has_foreign_code = true;
            for (const std::string& header : node.foreign->headers) {
                note_header(header, symbols_.function_includes);
            }
            note(node.foreign->type ? node.foreign->type : node.type);
        }
    }

    Program& program_;
    Symbols& symbols_;
    std::unordered_set<const Type*> seen_types_;
    std::vector<const Type*> pointed_to_;
    // The only function that uses it, or null. A kernel's variants count as the kernel.
    std::unordered_map<const Global*, const Function*> users_;
};

class SymbolNamer {
public:
    explicit SymbolNamer(Program& program) : program_(program), symbols_(program.symbols) {}

    void run() {
        for (const FunctionInfo& dummy : program_.manifest.functions) {
            taken_.reserve(dummy.symbol);
        }
        for (Define& define : program_.defines) {
            taken_.reserve(define.name = legal_identifier(define.name, NameScope::Local));
        }
        for (const Type* type : symbols_.structs) {
            if (type->is_native) {
                taken_.reserve(symbol_of(type) = type->name);
            }
        }
        // Those of a stored kernel are its module's.
        for (const Global* global : symbols_.globals) {
            taken_.reserve(global->symbol);
        }
        // Marked members come first: they get their bare names unless another marked member has the same.
        const auto is_marked = [](const Global* global) { return global->info && global->info->is_marked; };
        name_all(program_.roots, [](const Function*) { return true; });
        name_all(symbols_.globals, is_marked);
        name_all(symbols_.structs, [](const Type* type) { return !type->is_native; });
        name_all(symbols_.globals, [](const Global* global) { return global->symbol.empty(); });
        name_all(program_.functions,
                 [](const Function* function) { return function->symbol.empty() && !function->plain; });
        for (const Function* kernel : program_.roots) {
            for (Function* variant : kernel->variants) {
                const LaunchFacts facts = variant->plan->kind.facts;
                variant->symbol = taken_.take(kernel->symbol + (facts.aligned      ? "_aligned"
                                                                : facts.no_overlap ? "_restricted"
                                                                                   : "_proved"));
            }
        }
        for (const Type* type : symbols_.structs) {
            name_fields(*type);
        }
        for (const MarkedEnum& marked : symbols_.has_foreign_code ? program_.marked_enums : std::vector<MarkedEnum>()) {
            name_enum(marked);
        }
    }

private:
    static std::string& symbol_of(Function* function) { return function->symbol; }
    static std::string& symbol_of(Global* global) { return global->symbol; }
    std::string& symbol_of(const Type* type) { return symbols_.struct_names[type]; }

    template <typename Thing, typename Test>
    void name_all(const std::vector<Thing*>& things, Test is_chosen) {
        std::unordered_map<std::string, int> uses;
        for (const Thing* thing : things) {
            uses[thing->name] += is_chosen(thing) ? 1 : 0;
        }
        for (Thing* thing : things) {
            if (is_chosen(thing)) {
                std::string name = legal_identifier(thing->name, NameScope::Global);
                if ((uses[thing->name] > 1 || taken_.contains(name)) && !thing->qualified_name.empty()) {
                    name = legal_identifier(thing->qualified_name, NameScope::Global);
                }
                symbol_of(thing) = taken_.take(name);
            }
        }
    }

    void name_enum(MarkedEnum marked) {
        marked.name = taken_.take(legal_identifier(marked.name, NameScope::Global));
        for (Define& member : marked.members) {
            member.name = taken_.take(legal_identifier(member.name, NameScope::Global));
        }
        if (!marked.members.empty()) {
            symbols_.enums.push_back(std::move(marked));
        }
    }

    void name_fields(const Type& type) {
        // A field that has its struct's name, or that of a field's type, would hide the type.
        NameSet taken;
        taken.reserve(symbol_of(&type));
        for (const Field& field : type.fields) {
            const Type* named = field.type;
            while (named->element) {
                named = named->element;
            }
            taken.reserve(symbols_.name(named));
        }
        for (const Field& field : type.fields) {
            symbols_.field_names[&field] =
                type.is_native ? field.name : taken.take(legal_identifier(field.name, NameScope::Local));
            // NVRTC has anonymous structs only in late versions, but the user's own CUDA C needs the plain name.
            if (field.offset != 0 && is_union(type) && !symbols_.has_foreign_code) {
                symbols_.wrapped_fields.insert(&field);
            }
        }
    }

    Program& program_;
    Symbols& symbols_;
    NameSet taken_;
};

} // namespace

void name_symbols(Program& program) {
    Collector(program).run();
    SymbolNamer(program).run();
    for (const auto& [type, name] : program.symbols.struct_names) {
        program.symbols.names_to_avoid.insert(name);
    }
    for (const Define& define : program.defines) {
        program.symbols.names_to_avoid.insert(define.name);
    }
}

} // namespace cudafy::passes
