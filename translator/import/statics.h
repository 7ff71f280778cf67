// Static fields on the device: marked ones, readonly ones, dummies, and the data behind array literals.
#pragma once

#include "import/static_initializer.h"
#include "ir/builder.h"
#include "manifest/request.h"

namespace cudafy::import {

struct StaticArray {
    std::string name;
    const ir::Global* global = nullptr;
    const ir::Type* type = nullptr;
    // Its initialiser is seen to make it, for this field alone.
    bool is_its_own = false;
};

class Statics {
public:
    Statics(TypeSystem& types, Members& members, Layouts& layouts, ir::Program& program,
            const TranslationRequest& request)
        : types_(types), members_(members), layouts_(layouts), program_(program), build_(program), request_(request) {}

    // Whether only a loop can use it, by capturing its live value. With `all_arrays`, any array counts.
    bool needs_capture(const FieldRef& field, bool all_arrays);

    // Those that were given memory.
    std::vector<StaticArray> arrays;

    // Each refuses a field that device code cannot read.
    ir::Expr* value_of(const FieldRef& field);
    // Null for a field that is only a value, with no memory of its own.
    ir::Expr* address_of(const FieldRef& field);

    // The method of a readonly delegate that captures nothing; null for any other field.
    const Method* delegate_target(const FieldRef& field);
    // A pointer to the bytes that the file holds for the field, as elements of that type, and how many there are.
    std::pair<ir::Expr*, std::uint32_t> data_of(const FieldRef& field, const ir::Type* element);
    // The one array of that type which Array.Empty gives.
    ir::Expr* empty_array(const ClrType* element);
    // Lists a marked field in the program, whether or not code reads it.
    void declare_marked(const FieldRef& field);

private:
    struct Static {
        ir::Global* global = nullptr;
        ir::Expr* value = nullptr;
    };

    const Static& find(const FieldRef& field);
    Static make(const FieldRef& field);
    Static make_dummy(const FieldRef& field, InitialValue& initial);
    Static make_jagged(const FieldRef& field, const InitialValue& initial);
    InitialValue initial_value(const FieldRef& field);
    void take_live_lengths(const FieldRef& field, InitialValue& initial);
    VariableInfo describe(const FieldRef& field, bool is_jagged = false);
    ir::Expr* pointer_to_data(ir::Global& global);

    TypeSystem& types_;
    Members& members_;
    Layouts& layouts_;
    ir::Program& program_;
    ir::Builder build_;
    const TranslationRequest& request_;
    std::map<const ClrType*, std::map<Token, InitialValue>> initializers_;
    std::map<std::pair<const ClrType*, Definition>, Static> statics_;
    std::map<std::pair<Definition, const ir::Type*>, std::pair<ir::Expr*, std::uint32_t>> data_;
    std::map<const ClrType*, ir::Global*> empty_arrays_;
};

} // namespace cudafy::import
