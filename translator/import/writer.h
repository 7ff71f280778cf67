// The values on IL's stack, and the means to turn them into IR statements.
#pragma once

#include "import/context.h"
#include "support/unicode.h"

namespace cudafy::import {

struct TextPiece;
using TextPieces = std::vector<TextPiece>;

struct Value {
    enum class Kind : std::uint8_t {
        Runtime, // `expr`
        Erased,  // A GThread, or no result.
        Null,
        Poison, // What refused code would have given.
        // The rest exist only while translating.
        Boxed,        // `expr`, of `type`
        TypeHandle,   // `type`
        FieldHandle,  // `field`
        MethodHandle, // `method`
        Objects,      // An object[] of `items`, as `params` makes.
        Item,         // The address of the one of `items` whose index is `expr`.
        Text,         // A string of `pieces`.
        Builder,      // An interpolated string's handler, with its `pieces` so far.
    };

    Kind kind = Kind::Poison;
    // Always gives the same value and has no effects, so it may be copied. Its type is as exact as is known.
    ir::Expr* expr = nullptr;
    const ClrType* type = nullptr;
    const Method* method = nullptr;
    std::shared_ptr<FieldRef> field;
    // A new string[] has them too, as it may be on its way to Concat.
    std::shared_ptr<std::vector<Value>> items;
    std::shared_ptr<TextPieces> pieces;
    // The address that it was read from, if it is a variable or a struct.
    ir::Expr* place = nullptr;
    // Of a box: where it lives, should it be needed at run time or changed through an interface.
    ir::Variable* cell = nullptr;
    // Of a new array: its name, which the local that receives it may set.
    std::string* storage_name = nullptr;
    // What the IL declares an array, a string or a delegate as, if that is known. Many look the same in the IR.
    const ClrType* declared = nullptr;
    // It is `this`, or a kernel's parameter.
    bool is_never_null = false;
    // Of a MethodHandle: it stands for whichever override its object has.
    bool is_virtual = false;

    bool is_runtime() const { return kind == Kind::Runtime; }
    bool is_constant() const { return is_runtime() && expr->is_constant(); }
    // It is a Text, or a new string[] that holds one.
    bool has_text() const;
    // It is null, or else the box of what the Nullable holds.
    bool is_boxed_nullable() const { return kind == Kind::Boxed && type->full_name == "System.Nullable`1"; }
    // Null unless it is a string literal.
    const std::u16string* literal() const;
};

using Values = std::vector<Value>;

class Writer {
public:
    Writer(Context& shared, ir::Function& target, LoadedAssembly& source)
        : context(shared), build(shared.program), function(target), assembly(source), location(target.location) {}

    Context& context;
    ir::Builder build;
    ir::Function& function;
    LoadedAssembly& assembly;
    ir::Block* block = nullptr;
    ir::Location location;
    // The delegates that the compiler caches in hidden fields. On a device they are made anew each time.
    std::map<Definition, Value> cached_delegates;

    const ir::Type* lower(const ClrType* type) const { return context.layouts.lower(type); }
    const ir::Type* object_type() const { return context.program.types.pointer_to(context.program.types.object()); }
    // An array, a string or a delegate: a reference that is more than one pointer.
    bool is_wide(const ir::Type* type) const { return type->is_array() || type == context.program.types.delegate(); }

    // Evaluates the expression now.
    Value hold(ir::Expr* expr);
    // A copy of the value's expression. Refuses a value that has none.
    ir::Expr* read(const Value& value);
    // Converted as IL does when a value leaves the stack.
    ir::Expr* read_as(const Value& value, const ir::Type* type);
    ir::Expr* read_pointer(const Value& value, const ir::Type* target);
    ir::Expr* read_array(const Value& value);
    // As an `object`, for which a value, an array or a delegate goes in a box.
    ir::Expr* read_object(const Value& value);
    // The address of a copy.
    ir::Expr* copy_to_memory(const Value& value);
    // The C arguments for one .NET argument.
    void append_argument(std::vector<ir::Expr*>& arguments, const Value& value, const ir::Type* type);
    Value delegate_to(const Method& target, const Value& object, bool binds_first = false);

    ir::Variable* new_variable(const ir::Type* type, std::string name = {});
    // A new object or box of exactly that type, with these contents.
    ir::Variable* new_instance(const ClrType* type, ir::Expr* contents);
    void assign(ir::Variable* variable, ir::Expr* value, ir::Zeroing zeroing = ir::Zeroing::No);
    void store(ir::Expr* address, ir::Expr* value);
    void add(ir::Statement statement);
    void add(const Refusal& refusal);
    void finish(ir::Exit exit);

    ir::Site site(std::string_view exception) const { return site(context.types.standin(exception)); }
    ir::Site site(const ClrType* exception) const;
    ir::Expr* intrinsic(ir::Intrinsic which, const ir::Type* type, std::initializer_list<ir::Expr*> arguments,
                        std::optional<ir::Site> site = std::nullopt);
    // Faults unless the condition holds.
    void require(ir::Expr* condition, ir::Site site);
};

// Refuses, as a knock-on or as what the value is, a use that needs it at run time.
[[noreturn]] void refuse_use(const Value& value);

} // namespace cudafy::import
