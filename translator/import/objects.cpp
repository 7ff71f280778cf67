#include "import/objects.h"

#include "clr/source_names.h"
#include "import/delegates.h"
#include "import/dispatch.h"
#include "import/fsharp.h"
#include "import/memory.h"
#include "import/references.h"
#include "import/text.h"

namespace cudafy::import {
namespace {

using ir::Expr;

Value new_closure(Writer& writer, const Method& constructor, Values arguments) {
    ir::Variable* closure = writer.new_variable(writer.lower(constructor.owner)->element, "captured");
    Expr* contents = writer.build.zero(closure->type);
    if (!arguments.empty()) {
        // It is filled elsewhere first, since Visual Basic copies from the closure of a loop's last round.
        ir::Variable* draft = writer.new_variable(closure->type);
        writer.assign(draft, contents);
        arguments.insert(arguments.begin(), writer.hold(writer.build.address_of(draft)));
        import_call(writer, constructor, arguments);
        contents = writer.build.get(draft);
    }
    writer.assign(closure, contents, ir::Zeroing::Fresh);
    const Value object = writer.hold(writer.build.address_of(closure));
    return constructor.owner->is_fsharp_function ? new_fsharp_function(writer, constructor.owner, object) : object;
}

} // namespace

Value new_object(Writer& writer, const Method& constructor, const Values& arguments) {
    const ClrType* type = constructor.owner;
    if (type->kind == ClrKind::Array && arguments.size() == type->rank) {
        return new_local_array(writer, type->element, arguments);
    }
    if (type->category == Category::Delegate && arguments.size() == 2) {
        if (arguments[1].kind != Value::Kind::MethodHandle) {
            refuse_use(arguments[1]);
        }
        if (arguments[1].method->signature.has_this) {
            require_instance(writer, arguments[1].method->owner, arguments[0], "System.ArgumentException");
        }
        return new_delegate(writer, type, *arguments[1].method, arguments[0]);
    }
    if (type->is_value_type()) {
        return import_call(writer, constructor, arguments);
    }
    if (const std::optional<Value> handler = new_collector(*type); handler && handler->kind == Value::Kind::Builder) {
        Values all = arguments;
        all.insert(all.begin(), *handler);
        import_call(writer, constructor, std::move(all));
        return *handler;
    }
    if (type->full_name.starts_with("Microsoft.FSharp.Core.PrintfFormat`") && !arguments.empty()) {
        return new_fsharp_format(writer, arguments);
    }
    if (is_closure(*type) && type->category == Category::Class) {
        return new_closure(writer, constructor, arguments);
    }
    // With no stand-in, nothing else says that it is a struct.
    if (!type->definition && type->name.starts_with("System.Numerics.")) {
        refuse(Problem::UnsupportedType, "A '{}' is not available on a device", display_name(*type));
    }
    if (type->name == "System.Decimal" || !type->missing_assembly.empty()) {
        writer.lower(type);
    }
    refuse(Problem::HeapObject, "Creating a '{}' needs the heap, which device code does not have", display_name(*type));
}

} // namespace cudafy::import
