// What the import of all of a request's methods shares.
#pragma once

#include "clr/overrides.h"
#include "import/statics.h"

namespace cudafy::import {

struct Builtin {
    std::optional<ir::Intrinsic> intrinsic;
    const ir::Foreign* dummy = nullptr;
};

// A function that is declared and has yet to get its body.
struct PendingBody {
    const Method* method;
    ir::Function* function;
    // From Context::add_parameter.
    std::vector<ir::Expr*> arguments;
    // Of a thunk, which only calls the method: where its first delegate is made.
    LoadedAssembly* thunk_maker = nullptr;
    ir::Location thunk_made_at;
};

// The objects that the root being imported can meet. Device code creates none, so all come from the host.
struct Instances {
    TypeList classes;
    // The host compares each object with its class here, and translates again if they differ.
    bool are_assumed = false;
    // Some call was bound by them.
    bool were_used = false;
};

// What a function can tell of the host: of references, more than whether they are null.
struct Observations {
    // For each class that its virtual calls were bound for, the names of the methods.
    std::map<const ClrType*, std::set<std::string>> virtual_calls;
    // The types of the arrays that it compares with each other.
    std::set<const ir::Type*> compared_arrays;
    // The types whose static constructors it triggers.
    std::set<const ClrType*> initialized_types;
};

struct NullCapture {
    std::string name;
    const ir::Type* type = nullptr;
};

class Context {
public:
    Context(const TranslationRequest& asked, ir::Program& output)
        : request(asked), program(output), assemblies(asked.references), types(assemblies), members(types),
          overrides(types, members), layouts(types, members, output), statics(types, members, layouts, output, asked) {}

    const TranslationRequest& request;
    ir::Program& program;
    AssemblySet assemblies;
    TypeSystem types;
    Members members;
    Overrides overrides;
    Layouts layouts;
    Statics statics;

    Instances instances;
    // Every method that was imported, in order.
    std::vector<const Method*> imported;
    std::map<const Method*, Builtin> builtins;
    std::map<const ir::Function*, Observations> observations;
    std::vector<NullCapture> null_captures;
    // The generic methods that were found to expand without end.
    std::set<Definition> endless;
    // The class of each F# function value, by the type of its `this`.
    std::map<const ir::Type*, const ClrType*> fsharp_functions;

    // The function that calls of the method go to. Its body comes with import_pending.
    ir::Function* function_for(const Method& method);
    // The same body as an entry point. A kernel that is also called has both.
    ir::Function* kernel_for(const Method& method);
    // The function that a delegate of the method holds. It takes the target first, whatever the method is. With
    // `binds_first`, that points to a static method's first argument.
    ir::Function* thunk_for(const Method& method, bool binds_first, LoadedAssembly& maker, ir::Location made_at);
    std::optional<PendingBody> take_pending();
    // The method behind the class of an F# function value.
    const Method& fsharp_invoke(const ClrType* type);

    // An object of exactly this class can reach the root that is being imported, so its virtual calls must allow for
    // it.
    void note_instance(const ClrType* type);
    // The function triggers the type's static constructor, if it has one (ECMA-335 I.8.9.5).
    void note_initialization(const ir::Function& function, const ClrType* type);
    // Later calls get new functions in place of all that were declared after the first `count`.
    void forget_functions(std::size_t count);
    std::size_t function_count() const { return declared_.size(); }

    // A function named after the method, with neither parameters nor a body.
    ir::Function* new_function(const Method& method);
    // Adds the C parameters of one .NET parameter, and gives its value; null for a GThread.
    ir::Expr* add_parameter(ir::Function& function, const ir::Type* type, const std::string& name);
    // Of the method's parameters, `this` first unless it is a struct's constructor, which gives its struct as a result.
    TypeList parameter_types(const Method& method);
    const ir::Type* result_type(const Method& method);

private:
    ir::Function* declare(const Method& method);

    std::map<const Method*, ir::Function*> functions_;
    std::map<std::pair<const Method*, bool>, ir::Function*> thunks_;
    // The entries of those two, in the order in which they were filled.
    std::vector<ir::Function**> declared_;
    std::vector<PendingBody> pending_;
    // For each generic method, its instances and the largest weight of their type arguments.
    std::map<Definition, std::set<std::uint32_t>> instance_weights_;
};

bool constructs_struct(const Method& method);
// The source names of the method's parameters, without `this`.
std::vector<std::string> parameter_names(const Method& method);

} // namespace cudafy::import
