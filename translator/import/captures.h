// Rebuilds in a loop's kernel what its lambdas capture. What has a fixed shape and is only read comes as parameters, of
// which each thread makes its own copies, so that the passes see the arrays and the real types. The rest is in the
// graph.
#pragma once

#include "import/graph.h"
#include "import/known_objects.h"
#include "import/writer.h"

namespace cudafy::import {

class CaptureBinder {
public:
    // Imports the lambdas.
    CaptureBinder(Writer& writer, FunctionInfo& info, const std::vector<const Method*>& lambdas,
                  const std::vector<CapturedObject>& objects);

    // A delegate of that type to the next lambda. `name` is that of the kernel's parameter.
    Value bind_lambda(const ClrType* type, const std::string& name);
    // After the last: binds the static fields, and tells the Root what must be bound otherwise next time.
    void finish();

private:
    std::vector<ir::Function*> import_bodies();
    const KnownObject* known() const;

    Value bind_delegate(const ClrType* type, const Method& method);
    Value bind_value(const ClrType* type, const std::string& name, bool may_be_null = true);
    Value bind_by_real_type(const ClrType* declared, const std::string& name);
    Value bind_object(const ClrType* declared, const std::string& name, bool may_be_null);
    Value bind_parameter(const ClrType* type, const std::string& name);
    Value bind_in_graph(const ClrType* declared, const std::string& name);
    Value bind_field(const FieldRef& field, const ir::Field* placed);
    void bind_variable(const FieldRef& field, const std::string& name);
    void bind_static(const BoundField& bound);
    void bind_literals();
    void bind(ir::Global* global, ir::Expr* address);

    bool must_be_in_graph(const ClrType* type) const;
    Value new_copy(const ClrType* type);
    void fill(const Value& copy, const ClrType* type);
    ir::Variable* add_slot(const std::string& name, Supply supply = Supply::Slot);
    void observe(const ClrType* type);
    void review();

    Writer& writer_;
    Context& context_;
    FunctionInfo& info_;
    const std::vector<const Method*>& lambdas_;
    bool had_own_code_;
    KnownObjects objects_;
    Uses uses_;
    Observations observed_;
    Graph graph_;

    std::uint32_t lambda_ = 0;
    std::string prefix_;
    CapturePath path_;
    TypeList open_;
    // The delegates on the way, each with the fields that its code uses.
    struct Caller {
        const Method* method = nullptr;
        std::map<const ir::Field*, ir::Location> fields;
    };
    std::vector<Caller> callers_;
    std::map<std::size_t, Value> copies_;
    // The real types of all that is not in the graph and has an identity.
    TypeList copied_types_;
    // The fields of classes, and the static fields, that each thread has a copy of and could change.
    std::map<const ir::Field*, FieldRef> copied_fields_;
    std::set<const ir::Global*> bound_;
};

} // namespace cudafy::import
