#include "import/intrinsics.h"

#include "clr/source_names.h"
#include "import/arithmetic.h"
#include "import/calls.h"
#include "import/classes.h"
#include "import/memory.h"
#include "import/objects.h"
#include "import/references.h"
#include "import/shared_state.h"
#include "import/text.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;

Value nothing(Writer&, const Method&, const Values&) {
    return {Value::Kind::Erased};
}

Value first_argument(Writer&, const Method&, const Values& arguments) {
    return arguments[0];
}

Value length(Writer& writer, const Method& method, const Values& arguments) {
    return writer.hold(writer.build.convert(writer.lower(method.signature.result), total_length(writer, arguments[0])));
}

Value rank(Writer& writer, const Method&, const Values& arguments) {
    return writer.hold(writer.build.integer(writer.read_array(arguments[0])->type->rank));
}

Value dimension_length(Writer& writer, const Method& method, const Values& arguments) {
    ir::Builder& build = writer.build;
    const int rank = writer.read_array(arguments[0])->type->rank;
    const ir::Type* unsigned_type = ir::integer_type(4, false);
    const auto dimension = [&] { return writer.read_as(arguments[1], unsigned_type); };
    writer.require(build.binary(Op::Less, dimension(), build.constant(unsigned_type, rank)),
                   writer.site("System.IndexOutOfRangeException"));
    const auto answer = [&](int which) {
        Expr* length = build.member(writer.read(arguments[0]), which + 1);
        return method.name == "GetLowerBound"   ? build.lower_bound(writer.read(arguments[0]), which)
               : method.name == "GetUpperBound" ? upper_bound(writer, arguments[0], which)
                                                : length;
    };
    Expr* chosen = answer(rank - 1);
    for (int other = rank - 2; other >= 0; --other) {
        chosen = build.make(
            Op::Select, ir::int_type(),
            {build.binary(Op::Equal, dimension(), build.constant(unsigned_type, other)), answer(other), chosen});
    }
    return writer.hold(build.convert(writer.lower(method.signature.result), chosen));
}

Value element_accessor(Writer& writer, const Method& method, const Values& arguments) {
    const bool stores = method.signature.result->primitive == ElementType::Void;
    if (arguments.size() < (stores ? 3 : 2)) {
        invalid_il("an element has no index");
    }
    const Value address =
        element_address(writer, arguments[0], std::span(arguments).subspan(1, arguments.size() - (stores ? 2 : 1)));
    if (stores) {
        store_to(writer, writer.read(address), arguments.back());
        return {Value::Kind::Erased};
    }
    return method.signature.result->kind == ClrKind::ByRef ? address : load_from(writer, writer.read(address));
}

Value slice(Writer& writer, const Method&, const Values& arguments) {
    ir::Builder& build = writer.build;
    const auto widened = [&](Expr* value) {
        return build.convert(ir::integer_type(8, false), build.convert(ir::integer_type(4, false), value));
    };
    const auto number = [&](std::size_t index) { return writer.read_as(arguments[index], ir::int_type()); };
    ir::Site site = writer.site("System.ArgumentOutOfRangeException");
    site.only_with_checks = true;
    writer.require(build.binary(Op::LessOrEqual, build.binary(Op::Add, widened(number(1)), widened(number(2))),
                                widened(total_length(writer, arguments[0]))),
                   site);
    Expr* array = writer.read_array(arguments[0]);
    const ir::Type* type = array->type;
    Expr* data = build.member(array, 0);
    return writer.hold(
        build.make(Op::MakeStruct, type, {build.make(Op::Offset, data->type, {data, number(1)}), number(2)}));
}

Value flattened(Writer& writer, const Method& method, const Values& arguments) {
    return writer.hold(writer.build.make(
        Op::MakeStruct, writer.lower(method.signature.result),
        {writer.build.member(writer.read_array(arguments[0]), 0), total_length(writer, arguments[0])}));
}

Value truth(Writer& writer, const Method&, const Values&) {
    return writer.hold(writer.build.boolean(true));
}

Value empty_array(Writer& writer, const Method& method, const Values&) {
    const Value none = writer.hold(writer.build.integer(0));
    if (method.type_arguments.size() != 1) {
        invalid_il("Array.Empty has no type");
    }
    // Those of objects and strings are lists for printing.
    const ClrType* element = method.type_arguments[0];
    return element->primitive == ElementType::Object || element->primitive == ElementType::String
               ? new_local_array(writer, element, {&none, 1})
               : writer.hold(writer.context.statics.empty_array(element));
}

Value clone_array(Writer& writer, const Method&, const Values& arguments) {
    ir::Builder& build = writer.build;
    const ClrType* type = arguments[0].declared;
    if (!type || type->kind != ClrKind::Array ||
        writer.read_array(arguments[0])->type->fields.size() != 1 + type->rank) {
        refuse(Problem::UnsupportedMember,
               "This array cannot be cloned on a device. Put it in a variable of its own type first");
    }
    Values lengths;
    for (std::size_t part = 1; part <= type->rank; ++part) {
        lengths.push_back(writer.hold(build.member(writer.read(arguments[0]), part)));
    }
    Value copy = new_array_of(writer, writer.lower(type), lengths);
    writer.hold(writer.intrinsic(ir::Intrinsic::MoveRange, ir::void_type(),
                                 {build.member(writer.read(copy), 0), build.member(writer.read(arguments[0]), 0),
                                  build.convert(ir::long_type(), total_length(writer, copy))}));
    copy.declared = type;
    return copy;
}

const FieldRef& data_field(const Value& handle) {
    if (handle.kind != Value::Kind::FieldHandle) {
        refuse_use(handle);
    }
    return *handle.field;
}

Value initialize_array(Writer& writer, const Method&, const Values& arguments) {
    constexpr std::uint32_t max_separate_stores = 64;
    ir::Builder& build = writer.build;
    const ir::Type* element = writer.read_array(arguments[0])->type->element;
    const auto [table, count] = writer.context.statics.data_of(data_field(arguments[1]), element);
    const auto first = [&] { return build.member(writer.read(arguments[0]), 0); };
    const Expr* length = total_length(writer, arguments[0]);
    if (!length->is_constant(count) || count > max_separate_stores) {
        return writer.hold(
            writer.intrinsic(ir::Intrinsic::CopyElements, ir::void_type(),
                             {first(), total_length(writer, arguments[0]), table, build.integer(count)}));
    }
    const std::span<const std::uint8_t> bytes = ir::address_root(*table).global->data;
    for (std::uint32_t i = 0; i < count; ++i) {
        Expr* data = first();
        writer.store(build.make(Op::Element, data->type, {data, build.integer(i), build.integer(count)}),
                     build.from_bytes(element, bytes.subspan(std::size_t{i} * element->size)));
    }
    return {Value::Kind::Erased};
}

Value create_span(Writer& writer, const Method& method, const Values& arguments) {
    TypeSystem& types = writer.context.types;
    const ClrType* span = method.signature.result;
    const Method* constructor = writer.context.members.find(
        span, ".ctor",
        {true,
         0,
         types.primitive(ElementType::Void),
         {types.derived(ClrKind::Pointer, types.primitive(ElementType::Void)), types.primitive(ElementType::I4)}});
    if (!constructor || span->arguments.size() != 1) {
        invalid_il("CreateSpan does not give a span");
    }
    const auto [table, count] =
        writer.context.statics.data_of(data_field(arguments[0]), writer.lower(span->arguments[0]));
    return call_method(writer, *constructor, {writer.hold(table), writer.hold(writer.build.integer(count))});
}

Value compare_types(Writer& writer, const Method& method, const Values& arguments) {
    return writer.hold(import_comparison(writer, method.name == "op_Inequality" ? Op::NotEqual : Op::Equal,
                                         Sign::Either, arguments[0], arguments[1]));
}

Value type_of_object(Writer& writer, const Method&, const Values& arguments) {
    if (arguments[0].kind == Value::Kind::Boxed && !arguments[0].is_boxed_nullable()) {
        return {.kind = Value::Kind::TypeHandle, .type = arguments[0].type};
    }
    const Value object = writer.context.layouts.is_object_reference(writer.read(arguments[0])->type)
                             ? arguments[0]
                             : writer.hold(writer.read_object(arguments[0]));
    require_instance(writer, writer.context.types.primitive(ElementType::Object), object);
    return writer.hold(class_id_of(writer, object));
}

Value same_object(Writer& writer, const Method&, const Values& arguments) {
    const bool are_alike =
        arguments[0].is_runtime() && arguments[1].is_runtime() && arguments[0].expr->type == arguments[1].expr->type;
    const auto operand = [&](std::size_t index) {
        return are_alike ? arguments[index] : writer.hold(writer.read_object(arguments[index]));
    };
    return writer.hold(import_comparison(writer, Op::Equal, Sign::Either, operand(0), operand(1)));
}

Value type_property(Writer& writer, const Method& method, const Values& arguments) {
    if (arguments[0].kind != Value::Kind::TypeHandle) {
        refuse_use(arguments[0]);
    }
    const ClrType& type = *arguments[0].type;
    return writer.hold(writer.build.boolean(
        method.name == "get_IsValueType"
            ? type.is_value_type()
            : type.category == (method.name == "get_IsEnum" ? Category::Enum : Category::Primitive)));
}

Value has_flag(Writer& writer, const Method&, const Values& arguments) {
    for (const Value& argument : arguments) {
        if (argument.kind != Value::Kind::Boxed || argument.type != arguments[0].type ||
            !argument.expr->type->is_integer()) {
            refuse_use(argument);
        }
    }
    const Value flags{Value::Kind::Runtime, arguments[1].expr};
    const Value common = import_binary(writer, Op::And, Sign::Either, {Value::Kind::Runtime, arguments[0].expr}, flags);
    return writer.hold(import_comparison(writer, Op::Equal, Sign::Either, common, flags));
}

Value assertion(Writer& writer, const Method& method, const Values& arguments) {
    ir::Site site = writer.site("System.Diagnostics.DebugAssertException");
    for (const Value& argument : arguments) {
        if (argument.literal() || argument.pieces) {
            site.message += (site.message.empty() ? "" : " ") + outline(argument);
        }
    }
    writer.require(method.name == "Fail" ? writer.build.boolean(false) : writer.read_as(arguments[0], ir::bool_type()),
                   site);
    return {Value::Kind::Erased};
}

Value throw_if_null(Writer& writer, const Method&, const Values& arguments) {
    writer.require(import_truth(writer, arguments[0]), writer.site("System.ArgumentNullException"));
    return {Value::Kind::Erased};
}

// `new T()`.
Value create_instance(Writer& writer, const Method& method, const Values&) {
    if (method.type_arguments.size() != 1) {
        refuse(Problem::Reflection, "Reflection cannot run on a device");
    }
    const ClrType* type = method.type_arguments[0];
    const Signature plain{.has_this = true, .result = writer.context.types.primitive(ElementType::Void)};
    if (const Method* constructor = writer.context.members.find(type, ".ctor", plain)) {
        return new_object(writer, *constructor, {});
    }
    if (!type->is_value_type()) {
        refuse(Problem::HeapObject, "A '{}' cannot be made on a device", display_name(*type));
    }
    return writer.hold(writer.build.zero(writer.lower(type)));
}

bool holds_references(Layouts& layouts, const ClrType* type) {
    if (type->category != Category::Struct) {
        return type->kind != ClrKind::Pointer && !type->is_value_type();
    }
    return std::ranges::any_of(layouts.fields_of(type), [&](const PlacedField& placed) {
        return holds_references(layouts, placed.source.type);
    });
}

Value contains_references(Writer& writer, const Method& method, const Values&) {
    if (method.type_arguments.size() != 1) {
        invalid_il("IsReferenceOrContainsReferences has no type");
    }
    return writer.hold(writer.build.boolean(holds_references(writer.context.layouts, method.type_arguments[0])));
}

// .NET Framework's `fixed` adds this to a string, which here is its characters already.
Value offset_to_string_data(Writer& writer, const Method&, const Values&) {
    return writer.hold(writer.build.integer(0));
}

Value unmatched_switch(Writer& writer, const Method&, const Values&) {
    writer.require(writer.build.boolean(false),
                   writer.site("System.Runtime.CompilerServices.SwitchExpressionException"));
    return {Value::Kind::Erased};
}

Value thread_index(Writer& writer, const Method& method, const Values&) {
    const ir::Type* type = writer.lower(method.signature.result);
    if (method.signature.result->full_name != dim3_type_name) {
        invalid_il("a thread's index is not a dim3");
    }
    std::vector<Expr*> axes;
    axes.reserve(type->fields.size());
    for (const ir::Field& axis : type->fields) {
        axes.push_back(
            writer.intrinsic(*ir::find_intrinsic(std::string(method.name.substr(4)) + axis.name), axis.type, {}));
    }
    return writer.hold(writer.build.make(Op::MakeStruct, type, axes));
}

Value axis(Writer& writer, const Method& method, const Values& arguments) {
    return writer.hold(
        writer.build.member(writer.read_as(arguments[0], writer.lower(method.owner)), method.name.back() - 'x'));
}

Value allocate_shared(Writer& writer, const Method& method, const Values& arguments) {
    if (method.type_arguments.size() != 1) {
        invalid_il("AllocateShared has no type");
    }
    const std::u16string* name = arguments[1].literal();
    return new_shared_array(writer, method.type_arguments[0], std::span(arguments).subspan(2),
                            name ? to_utf8(*name) : "shared");
}

Value wide_pays(Writer& writer, const Method&, const Values& arguments) {
    if (arguments.empty()) {
        return writer.hold(writer.intrinsic(ir::Intrinsic::IsAligned, ir::bool_type(), {}));
    }
    Expr* lambda = writer.build.member(writer.read_as(arguments[0], writer.context.program.types.delegate()), 0);
    return writer.hold(writer.intrinsic(ir::Intrinsic::IsLight, ir::bool_type(), {lambda}));
}

struct KnownMethod {
    std::string_view type;
    std::string_view member;
    // With `this`. Overloads may have more.
    std::size_t least_arguments;
    Value (*import)(Writer&, const Method&, const Values&);
};

constexpr std::string_view any_array = "[]";
constexpr std::string_view device_runtime = "Cudafy.DynamicParallelism.DynamicParallelismFunctions";
constexpr std::string_view debug = "System.Diagnostics.Debug";
constexpr std::string_view compiler_helpers = "<PrivateImplementationDetails>";
constexpr std::string_view runtime_helpers = "System.Runtime.CompilerServices.RuntimeHelpers";

constexpr KnownMethod intrinsics[] = {
    {any_array, "Get", 2, element_accessor},
    {any_array, "Set", 3, element_accessor},
    {any_array, "Address", 2, element_accessor},
    {"System.Array", "get_Length", 1, length},
    {"System.Array", "get_LongLength", 1, length},
    {"System.Array", "get_Rank", 1, rank},
    {"System.Array", "GetLength", 2, dimension_length},
    {"System.Array", "GetLongLength", 2, dimension_length},
    {"System.Array", "GetLowerBound", 2, dimension_length},
    {"System.Array", "GetUpperBound", 2, dimension_length},
    {"System.Array", "Clear", 1, import_array_range},
    {"System.Array", "Copy", 3, import_array_range},
    {"System.Array", "CopyTo", 3, import_array_range},
    {"System.Array", "Clone", 1, clone_array},
    {"System.Array", "Empty", 0, empty_array},
    {"System.String", "get_Length", 1, length},
    {"System.String", "get_Chars", 2, element_accessor},
    {device_array_type_name, "get_Length", 1, length},
    {device_array_type_name, "get_Item", 2, element_accessor},
    {device_array_type_name, "Slice", 3, slice},
    {device_array_type_name, "op_Explicit", 1, first_argument},
    {device_array_type_name, "GetLength", 2, dimension_length},
    {device_array_type_name, "get_Flat", 1, flattened},
    {"Cudafy.Managed.KernelCode", "get_IsTranslated", 0, truth},
    {"Cudafy.Loops.Wide", "Pays", 0, wide_pays},
    {"System.Object", ".ctor", 1, nothing},
    {"System.Object", "GetType", 1, type_of_object},
    {"System.Object", "ReferenceEquals", 2, same_object},
    {"System.Threading.Monitor", "Enter", 1, enter_monitor},
    {"System.Threading.Monitor", "Exit", 1, exit_lock},
    {"System.Threading.Lock", "EnterScope", 1, enter_scope},
    {"System.Threading.Lock+Scope", "Dispose", 1, exit_lock},
    {"System.Enum", "HasFlag", 2, has_flag},
    {"System.Activator", "CreateInstance", 0, create_instance},
    {"System.ArgumentNullException", "ThrowIfNull", 1, throw_if_null},
    {"System.Type", "GetTypeFromHandle", 1, first_argument},
    {"System.Type", "op_Equality", 2, compare_types},
    {"System.Type", "op_Inequality", 2, compare_types},
    {"System.Type", "Equals", 2, compare_types},
    {"System.Type", "get_IsValueType", 1, type_property},
    {"System.Type", "get_IsEnum", 1, type_property},
    {"System.Type", "get_IsPrimitive", 1, type_property},
    {runtime_helpers, "InitializeArray", 2, initialize_array},
    {runtime_helpers, "CreateSpan", 1, create_span},
    {runtime_helpers, "IsReferenceOrContainsReferences", 0, contains_references},
    {runtime_helpers, "get_OffsetToStringData", 0, offset_to_string_data},
    {runtime_helpers, "GetObjectValue", 1, first_argument},
    {compiler_helpers, "ThrowSwitchExpressionException", 0, unmatched_switch},
    {"System.Console", "Write", 1, import_print},
    {"System.Console", "WriteLine", 0, import_print},
    {debug, "Assert", 1, assertion},
    {debug, "Fail", 1, assertion},
    {debug, "Print", 1, import_print},
    {debug, "Write", 1, import_print},
    {debug, "WriteIf", 2, import_print},
    {debug, "WriteLine", 1, import_print},
    {debug, "WriteLineIf", 2, import_print},
    {thread_type_name, "get_threadIdx", 1, thread_index},
    {thread_type_name, "get_blockIdx", 1, thread_index},
    {thread_type_name, "get_blockDim", 1, thread_index},
    {thread_type_name, "get_gridDim", 1, thread_index},
    {thread_type_name, "AllocateShared", 3, allocate_shared},
    {thread_type_name, "InsertCode", 1, import_inserted_code},
    {dim3_type_name, "op_Implicit", 1, import_dim3},
    {device_runtime, "Launch", 5, import_device_runtime},
    {device_runtime, "SynchronizeDevice", 1, import_device_runtime},
    {device_runtime, "GetDeviceCount", 2, import_device_runtime},
    {device_runtime, "GetDeviceID", 2, import_device_runtime},
    {device_runtime, "GetLastError", 1, import_device_runtime},
    {dim3_type_name, "get_x", 1, axis},
    {dim3_type_name, "get_y", 1, axis},
    {dim3_type_name, "get_z", 1, axis},
};

} // namespace

Value import_dim3(Writer& writer, const Method& method, const Values& arguments) {
    std::vector<Expr*> axes(3);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        axes[i] = i < arguments.size() ? writer.read_as(arguments[i], ir::int_type())
                                       : writer.build.constant(ir::int_type(), 1);
    }
    return writer.hold(writer.build.make(Op::MakeStruct, writer.lower(method.owner), axes));
}

std::optional<Value> import_intrinsic(Writer& writer, const Method& method, const Values& arguments) {
    const std::string_view type = method.owner->kind == ClrKind::Array    ? any_array
                                  : device_array_rank(*method.owner) != 0 ? device_array_type_name
                                  : method.owner->full_name == "System.Diagnostics.Trace"
                                      ? debug
                                      : std::string_view(method.owner->full_name);
    if (type == "Cudafy.StandIns.Op" && method.definition && writer.assembly.is_standins) {
        return import_operation(writer, method, arguments);
    }
    // Their bodies reach into the host's object, of which a device has only the pointer and the lengths.
    if (type == device_array_type_name &&
        (method.name == "GetAddress" || method.name.starts_with("ToArray") || method.name.starts_with("Copy"))) {
        refuse(Problem::UnsupportedMember, "'{}' is not available on a device", display_name(method));
    }
    // Code with a path for the processor's vector instructions then takes its plain one.
    if ((method.name == "get_IsSupported" &&
         (type.starts_with("System.Runtime.Intrinsics.X86.") || type.starts_with("System.Runtime.Intrinsics.Arm."))) ||
        (method.name == "get_IsHardwareAccelerated" && type.starts_with("System."))) {
        // A loop takes the path that it would in Parallel.For, where a sum of floats depends on that.
        return writer.hold(writer.build.boolean(type == "System.Numerics.Vector" && writer.context.root.is_loop()));
    }
    const auto* found = std::ranges::find_if(intrinsics, [&](const KnownMethod& intrinsic) {
        return intrinsic.member == method.name && intrinsic.type == type &&
               intrinsic.least_arguments <= arguments.size();
    });
    return found != std::end(intrinsics) ? found->import(writer, method, arguments)
                                         : import_text(writer, method, arguments);
}

} // namespace cudafy::import
