// The types of a loop's graph: the data that the host copies with its references, because it has no fixed shape or is
// changed.
#pragma once

#include "import/uses.h"

namespace cudafy::import {

// Whether the host's value has the fields that the device's has, or can be given them. Refuses if not.
void require_real_fields(const ClrType* type);
// A stand-in's field that is zero in what comes from the host.
bool is_device_only(const FieldRef& field);

class Graph {
public:
    Graph(Context& context, const Uses& uses) : context_(context), uses_(uses) {}

    // A place of that declared type. These refuse what the host cannot copy.
    void add_value(const ClrType* type);
    // The same for a field or a variable that the loop may store to.
    void add_place(const ClrType* type, const ir::Field* field);
    // Something of exactly that type that a reference may point to.
    void add_object(const ClrType* type);

    bool is_empty() const { return types_.empty(); }
    bool has_object_of(const ClrType* base) const;
    // Whether the code may store there a reference to something of that real type, or a copy of such a struct.
    bool may_receive(const ClrType* type) const;
    void describe(ir::Function& loop, FunctionInfo& info) const;

private:
    // Null if it is there already.
    GraphType* add_type(const ClrType* type);
    void add_fields(const ClrType* type, GraphType& described);
    bool fits(const ClrType* type, const ir::Type* place) const;

    Context& context_;
    const Uses& uses_;
    std::deque<GraphType> types_;
    std::map<const ClrType*, GraphType*> described_;
    TypeList objects_;
    // Those that hold a reference.
    std::set<const ir::Type*> places_;
    std::set<const ir::Field*> fields_;
};

} // namespace cudafy::import
