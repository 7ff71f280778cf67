#include "import/captures.h"

#include "clr/source_names.h"
#include "import/body.h"
#include "import/boxes.h"
#include "import/calls.h"
#include "import/delegates.h"
#include "import/entry_points.h"
#include "import/memory.h"
#include "import/references.h"
#include "import/shared_state.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using Sharing = Root::Sharing;

constexpr std::size_t max_copied_depth = 12;

bool is_readonly(const FieldRef& field) {
    return field.definition.file().field(field.definition.token).is_init_only();
}

// A closure that only its own lambdas can see. Each delegate has a copy of its own, so that one which it holds makes
// no cycle.
bool is_frame(const ClrType& type) {
    return is_closure(type) && !type.is_fsharp_function && !type.full_name.starts_with("Microsoft.FSharp.");
}

// Whether it can be a kernel's argument as it is.
bool is_flat(Context& context, const ClrType* type) {
    const ir::Type* lowered = context.layouts.lower(type);
    // It stands for the one default instance of a class.
    if (type->category == Category::Struct && type->definition.is_standin() &&
        context.layouts.fields_of(type).empty()) {
        return false;
    }
    return type->kind == ClrKind::Pointer ||
           (!(lowered->is_array() ? lowered->element : lowered)->has_pointers && !context.layouts.needs_loop(type));
}

} // namespace

CaptureBinder::CaptureBinder(Writer& writer, FunctionInfo& info, const std::vector<const Method*>& lambdas,
                             const std::vector<CapturedObject>& objects)
    : writer_(writer), context_(writer.context), info_(info), lambdas_(lambdas),
      had_own_code_(context_.root.needs_own_code()), objects_(learn_objects(context_, lambdas, objects)),
      uses_(import_bodies()), observed_(observed_from(context_, uses_.functions)), graph_(context_, uses_) {}

std::vector<ir::Function*> CaptureBinder::import_bodies() {
    std::vector<ir::Function*> bodies;
    const auto add = [&](const Method& method) {
        return bodies.emplace_back(context_.thunk_for(method, false, writer_.assembly, writer_.location));
    };
    for (std::size_t i = 0; i < lambdas_.size(); ++i) {
        add(*lambdas_[i]);
        for (const auto& [path, object] : objects_.captured[i]) {
            if (object.method || (object.type && object.type->is_fsharp_function)) {
                add(object.method ? *object.method : context_.fsharp_invoke(object.type));
            }
        }
    }
    for (const KnownObject& object : objects_.in_graph) {
        if (object.method) {
            context_.root.set(Root::Mode::HasGraph);
            add(*object.method)->number = object.method_number;
            writer_.hold(
                writer_.intrinsic(ir::Intrinsic::Offer, ir::void_type(), {writer_.build.function_id(bodies.back())}));
        }
    }
    import_pending(context_);
    return bodies;
}

const KnownObject* CaptureBinder::known() const {
    const auto found = objects_.captured[lambda_].find(path_);
    return found != objects_.captured[lambda_].end() ? &found->second : nullptr;
}

Value CaptureBinder::bind_lambda(const ClrType* type, const std::string& name) {
    prefix_ = name + ".";
    const Value lambda = bind_delegate(type, *lambdas_[lambda_]);
    ++lambda_;
    return lambda;
}

// The path leads to its target.
Value CaptureBinder::bind_delegate(const ClrType* type, const Method& method) {
    if (method.signature.has_this && method.owner->is_value_type()) {
        refuse(Problem::Capture,
               "A delegate bound to the struct method '{}' cannot go to a device; a lambda that calls it can",
               display_name(method));
    }
    if (!has_target(context_, type, method)) {
        return new_delegate(writer_, type, method, {Value::Kind::Null});
    }
    const ClrType* declared = target_of(method).type;
    if (std::ranges::count(callers_, &method, &Caller::method) != 0 && is_frame(*declared)) {
        return new_delegate(writer_, type, method, bind_in_graph(declared, "this"));
    }
    ir::Function* body = context_.thunk_for(method, false, writer_.assembly, writer_.location);
    callers_.push_back({&method, Uses({&body, 1}).fields});
    const Value target = bind_value(declared, "this", !method.signature.has_this);
    callers_.pop_back();
    return new_delegate(writer_, type, method, target);
}

Value CaptureBinder::bind_value(const ClrType* type, const std::string& name, bool may_be_null) {
    const ir::Type* lowered = writer_.lower(type);
    const KnownObject* fact = known();
    if (fact && !fact->type) {
        return {Value::Kind::Null};
    }
    const ClrType* real = fact && !fact->method ? fact->type : type;
    if ((fact && fact->is_in_graph) || context_.root.is_referred_to(real) || path_.size() > max_copied_depth) {
        return bind_in_graph(type, name);
    }
    if (lowered == writer_.object_type() ||
        (lowered == context_.program.types.delegate() && !type->is_fsharp_function)) {
        return bind_by_real_type(type, name);
    }
    if (context_.layouts.has_instances(type)) {
        return bind_object(type, name, may_be_null);
    }
    if (is_flat(context_, type)) {
        return bind_parameter(type, name);
    }
    // The host cannot step into a Nullable.
    if (type->category != Category::Struct || type->full_name == "System.Nullable`1") {
        return bind_in_graph(type, name);
    }
    require_real_fields(type);
    const Value copy = new_copy(type);
    fill(copy, type);
    return load_from(writer_, writer_.read(copy));
}

Value CaptureBinder::bind_by_real_type(const ClrType* declared, const std::string& name) {
    const KnownObject* fact = known();
    // A plain `object` is mostly a lock. That of a Memory is its array.
    if (!fact && declared->primitive == ElementType::Object &&
        (open_.empty() || !open_.back()->definition.is_standin())) {
        return bind_in_graph(declared, name);
    }
    if (!fact) {
        info_.objects.push_back({.lambda = lambda_, .path = path_});
        if (!context_.request.live_lengths) {
            refuse(Problem::RunTimeFact, "What '{}' really is shows when the program runs", name);
        }
        // The host will ask again, with what it finds there.
        return {Value::Kind::Null};
    }
    if (fact->method && declared->category == Category::Delegate) {
        add_once(copied_types_, declared);
        path_.emplace_back(step_to_target);
        const Value bound = bind_delegate(declared, *fact->method);
        path_.pop_back();
        return bound;
    }
    if (fact->type->is_fsharp_function && is_fsharp_function_type(declared)) {
        return new_fsharp_function(writer_, fact->type, bind_object(fact->type, name, true));
    }
    if (context_.layouts.has_instances(fact->type) && !fact->method) {
        return bind_object(declared, name, true);
    }
    const bool is_sequence = fact->type->kind == ClrKind::Array || fact->type->primitive == ElementType::String;
    if (!fact->method && is_sequence && is_flat(context_, fact->type)) {
        context_.root.consult();
        return bind_parameter(fact->type, name);
    }
    return bind_in_graph(declared, name);
}

bool CaptureBinder::must_be_in_graph(const ClrType* type) const {
    const auto is_changed = [&](const PlacedField& own) {
        return context_.root.sharing(own.source) == Sharing::WithItsObject;
    };
    return (std::ranges::count(open_, type) != 0 && !is_frame(*type)) ||
           type->definition.has_attribute("Cudafy.StandIns", "ConvertedAttribute") ||
           std::ranges::any_of(context_.layouts.fields_of(type), is_changed);
}

// The address of the one copy of the object at the end of the path.
Value CaptureBinder::bind_object(const ClrType* declared, const std::string& name, bool may_be_null) {
    const KnownObject* fact = known();
    const ClrType* type = fact ? fact->type : declared;
    if (must_be_in_graph(type)) {
        return bind_in_graph(declared, name);
    }
    if (fact && !is_frame(*type)) {
        if (!copies_.contains(fact->identity)) {
            fill(copies_[fact->identity] = new_copy(type), type);
        }
        return copies_[fact->identity];
    }
    if (!is_closure(*type)) {
        context_.root.note_class(type);
    }
    const std::size_t parameters = info_.parameters.size();
    const Value copy = new_copy(type);
    fill(copy, type);
    // On its way to a parameter the host sees by itself whether an object is null, and what its class is.
    const bool is_looked_at = may_be_null || observed_.virtual_calls.contains(type);
    if (uses_.compares_pointers || (is_looked_at && info_.parameters.size() == parameters)) {
        observe(type);
    }
    return copy;
}

void CaptureBinder::observe(const ClrType* type) {
    info_.objects.push_back({.lambda = lambda_, .path = path_, .type = type->name});
}

Value CaptureBinder::new_copy(const ClrType* type) {
    const ir::Type* lowered = writer_.lower(type);
    ir::Variable* copy = writer_.new_variable(lowered->is_pointer() ? lowered->element : lowered, "captured");
    copy->class_id = lowered->is_pointer() && !is_closure(*type) ? ir::type_id(type->name) : 0;
    writer_.assign(copy, writer_.build.zero(copy->type), ir::Zeroing::Fresh);
    add_once(copied_types_, type);
    return writer_.hold(writer_.build.address_of(copy));
}

// With the fields that the lambdas use.
void CaptureBinder::fill(const Value& copy, const ClrType* type) {
    open_.push_back(type);
    for (const PlacedField& own : context_.layouts.fields_of(type)) {
        // An inherited field is known by its place in the class that declares it.
        const ir::Field* field = own.field && !own.is_opaque ? context_.layouts.place_of(own.source).field : nullptr;
        const bool is_variable = context_.root.sharing(own.source) == Sharing::Alone;
        const bool is_used = (is_frame(*type) ? callers_.back().fields : uses_.fields).contains(field);
        if ((!is_used && !is_variable) || is_device_only(own.source)) {
            continue;
        }
        require_real_fields(own.source.owner);
        if (is_variable) {
            // The host sees to it that no other object has the field.
            observe(type);
        }
        path_.push_back(step_to(own.source));
        if (const Value value = bind_field(own.source, field); !is_variable) {
            store_to(writer_, writer_.build.field_address(writer_.read(copy), *own.field), value);
        }
        path_.pop_back();
    }
    open_.pop_back();
}

// A refusal leaves a value that no pass can know, so that the loop's other refusals are found too.
Value CaptureBinder::bind_field(const FieldRef& field, const ir::Field* placed) {
    const std::size_t depth = path_.size();
    const std::size_t open = open_.size();
    const std::size_t callers = callers_.size();
    const std::string name = member_source_name(field.name);
    try {
        if (context_.root.sharing(field) == Sharing::Alone) {
            bind_variable(field, name);
            return {};
        }
        const bool is_static = field.definition.file().field(field.definition.token).is_static();
        if ((is_static || field.owner->category == Category::Class) && !is_readonly(field)) {
            copied_fields_.emplace(placed, field);
        }
        return bind_value(field.type, name, !is_link_of_closure(field.name));
    } catch (Refusal& refusal) {
        path_.resize(depth);
        open_.resize(open);
        callers_.resize(callers);
        if (field.owner->definition.is_standin()) {
            throw;
        }
        if (refusal.problem != Problem::RunTimeFact) {
            refusal = {refusal.problem == Problem::SharedRandom ? refusal.problem : Problem::Capture,
                       fmt::format("The lambda captures '{}'. {}", name, refusal.message)};
        }
        const ir::Location lambdas = writer_.location;
        const auto use = uses_.fields.find(placed);
        writer_.location = use != uses_.fields.end() && use->second.file ? use->second : lambdas;
        writer_.add(refusal);
        writer_.location = lambdas;
        return writer_.hold(context_.add_parameter(writer_.function, writer_.lower(field.type), "refused"));
    }
}

Value CaptureBinder::bind_parameter(const ClrType* type, const std::string& name) {
    require_launchable(context_, type);
    const ir::Type* lowered = writer_.lower(type);
    Parameter& parameter = info_.parameters.emplace_back(context_.layouts.describe_parameter(type));
    parameter.name = prefix_ + name;
    parameter.capture_path = path_;
    parameter.lambda = lambda_;
    if (observed_.compared_arrays.contains(lowered)) {
        observe(type);
    }
    if (lowered->is_array()) {
        add_once(copied_types_, type);
    }
    ir::Expr* value = context_.add_parameter(writer_.function, lowered, name);
    if (const KnownObject* fact = known(); fact && lowered->rank > 1 && fact->lower_bounds.size() == lowered->rank) {
        std::ranges::transform(fact->lower_bounds, value->operands.last(lowered->rank).begin(),
                               [&](std::int32_t bound) { return writer_.build.integer(bound); });
    }
    Value bound = writer_.hold(value);
    bound.declared = type;
    return bound;
}

ir::Variable* CaptureBinder::add_slot(const std::string& name, Supply supply) {
    context_.root.set(Root::Mode::HasGraph);
    ir::Variable* slot = add_supplied_parameter(
        context_.program, writer_.function, {.name = name, .capture_path = path_, .lambda = lambda_, .supply = supply});
    info_.parameters.back().name = prefix_ + name;
    return slot;
}

Value CaptureBinder::bind_in_graph(const ClrType* declared, const std::string& name) {
    graph_.add_value(declared);
    if (const KnownObject* fact = known();
        fact && !fact->method && context_.layouts.is_object_reference(writer_.lower(declared))) {
        graph_.add_object(fact->type);
    }
    Value value =
        load_from(writer_, writer_.build.pointer_cast(writer_.lower(declared), writer_.build.get(add_slot(name))));
    if (declared->kind == ClrKind::Array && declared->rank == 1) {
        // So that it is a fact of the launch, as any other array's.
        const ClrType* number = context_.types.primitive(ElementType::I4);
        Parameter& length = info_.parameters.emplace_back(context_.layouts.describe_parameter(number));
        length.name = prefix_ + name + ".Length";
        length.capture_path = path_;
        length.lambda = lambda_;
        length.supply = Supply::Length;
        ir::Expr* first = writer_.build.member(writer_.read(value), 0);
        value = writer_.hold(writer_.build.make(
            ir::Op::MakeStruct, value.expr->type,
            {writer_.read(writer_.hold(writer_.intrinsic(ir::Intrinsic::NotNull, first->type, {first}))),
             context_.add_parameter(writer_.function, ir::int_type(), name + "Length")}));
    }
    value.declared = declared;
    return value;
}

void CaptureBinder::bind_variable(const FieldRef& field, const std::string& name) {
    const auto bound = context_.bound_fields.find(key_of(field));
    if (bound == context_.bound_fields.end() || bound_.contains(bound->second.global)) {
        return;
    }
    ir::Global* global = bound->second.global;
    graph_.add_place(field.type, &global->type->fields.front());
    bind(global, writer_.build.get(add_slot(name, Supply::Variable)));
}

void CaptureBinder::bind(ir::Global* global, ir::Expr* address) {
    bound_.insert(global);
    writer_.hold(
        writer_.intrinsic(ir::Intrinsic::Bind, ir::void_type(),
                          {writer_.build.address_of(global), writer_.build.pointer_cast(global->type, address)}));
}

void CaptureBinder::bind_static(const BoundField& bound) {
    const ir::Field& field = bound.global->type->fields.front();
    path_ = {step_to_static(bound.field)};
    const Value value = bind_field(bound.field, &field);
    if (!bound_.contains(bound.global) && value.kind != Value::Kind::Poison) {
        ir::Variable* copy = writer_.new_variable(bound.global->type, "captured");
        writer_.assign(copy, writer_.build.zero(copy->type), ir::Zeroing::Fresh);
        store_to(writer_, writer_.build.field_address(writer_.build.address_of(copy), field), value);
        bind(bound.global, writer_.build.address_of(copy));
    }
}

// So that the host knows one when it finds it in the graph.
void CaptureBinder::bind_literals() {
    ir::Builder& build = writer_.build;
    const ClrType* text = context_.types.primitive(ElementType::String);
    std::map<const std::u16string*, ir::Global*> literals;
    for (ir::Function* function : uses_.functions) {
        rewrite(*function, [&](ir::Expr* node) {
            if (node->op != ir::Op::Text || function->location.is_in_library) {
                return node;
            }
            ir::Global*& global = literals[node->text];
            if (!global) {
                *(global = context_.program.new_global()) = {
                    .name = "literal", .type = writer_.lower(text), .storage = ir::Storage::Bound};
                path_ = {"literal "};
                for (const char16_t unit : *node->text) {
                    path_.front() += fmt::format("{:04x}", static_cast<unsigned>(unit));
                }
                bind(global, build.get(add_slot("literal")));
            }
            return build.member(build.load(build.address_of(global)), 0);
        });
    }
    graph_.add_value(text);
}

void CaptureBinder::finish() {
    lambda_ = 0;
    prefix_.clear();
    std::map<const ir::Global*, const BoundField*> fields;
    for (const auto& [key, bound] : context_.bound_fields) {
        fields[bound.global] = &bound;
    }
    const auto random = context_.thread_state.find(random_state);
    for (ir::Global* global : uses_.globals) {
        const BoundField* bound = fields[global];
        if (bound && bound->field.definition.file().field(bound->field.definition.token).is_static()) {
            bind_static(*bound);
        }
        if (bound && !bound_.contains(global)) {
            // It was refused, or its object is null.
            bind(global, writer_.build.zero(context_.program.types.pointer_to(global->type)));
        } else if (random != context_.thread_state.end() && global == random->second) {
            const Value seed = writer_.hold(writer_.build.get(
                add_supplied_parameter(context_.program, writer_.function, {.name = "seed", .supply = Supply::Seed})));
            const Value first =
                call_standin(writer_, context_.types.standin("System.Random"), "FirstState", {}, {seed});
            bind(global, writer_.copy_to_memory(first));
        }
    }
    for (const KnownObject& object : objects_.in_graph) {
        if (!object.method) {
            graph_.add_object(object.type);
        }
    }
    // Only once the functions are the loop's own may they be changed.
    if (had_own_code_ && graph_.may_receive(context_.types.primitive(ElementType::String))) {
        bind_literals();
    }
    review();
    graph_.describe(writer_.function, info_);
}

void CaptureBinder::review() {
    Root& root = context_.root;
    std::vector<const ir::Field*> watched;
    std::ranges::transform(copied_fields_, std::back_inserter(watched), [](const auto& entry) { return entry.first; });
    for (const ir::Field* changed : uses_.changed_among(watched)) {
        root.share(copied_fields_.at(changed), Sharing::Alone);
    }
    for (const auto& [key, bound] : context_.bound_fields) {
        const FieldRef& field = bound.field;
        const auto is_holder = [&](const ClrType* made) { return context_.types.is_assignable(made, field.owner); };
        if (root.sharing(field) == Sharing::Alone &&
            !field.definition.file().field(field.definition.token).is_static() &&
            (graph_.has_object_of(field.owner) || std::ranges::any_of(observed_.made, is_holder))) {
            root.share(field, Sharing::WithItsObject);
        }
    }
    for (const ClrType* type : copied_types_) {
        if (graph_.may_receive(type)) {
            root.refer_to(type);
        }
    }
    const bool has_table = std::ranges::any_of(uses_.globals, [](const ir::Global* global) {
        return global->rows_of || (global->info && !global->info->is_marked && global->info->rank != 0);
    });
    const bool makes_objects =
        !std::ranges::all_of(observed_.made, [](const ClrType* made) { return is_closure(*made); });
    if (has_table && (!graph_.is_empty() || uses_.may_change_statics(makes_objects))) {
        root.set(Root::Mode::CapturesArrays);
    }
}

} // namespace cudafy::import
