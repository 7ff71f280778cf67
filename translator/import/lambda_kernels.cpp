// A lambda kernel rebuilds each lambda's closure from its own parameters, then calls the generic kernel's body.
#include "analysis/points_to.h"
#include "clr/source_names.h"
#include "import/body.h"
#include "import/delegates.h"
#include "import/dispatch.h"
#include "import/entry_points.h"
#include "import/known_objects.h"
#include "import/memory.h"
#include "import/references.h"
#include "ir/call_graph.h"
#include "ir/flow.h"

#include <algorithm>

namespace cudafy::import {
namespace {

// By any route: a ref, a span or a struct's own method. A pointer that cannot be followed counts too.
bool may_change(ir::Function* body, std::span<const ir::Field* const> fields) {
    const std::vector<ir::Function*> reached = reachable_from(body);
    find_accesses(reached, fields);
    const ir::Accesses found = *body->accesses;
    // They mean nothing to those who do not know what was watched.
    for (ir::Function* function : reached) {
        function->accesses.reset();
    }
    return found.stored_to.contains(ir::place::watched) || found.lost.contains(ir::place::watched);
}

struct Lambda {
    const Method& method;
    std::uint32_t index;
    // Of the kernel's parameter that takes it.
    const std::string& name;
    const KnownObjects& objects;
};

class CaptureBinder {
public:
    CaptureBinder(Writer& writer, FunctionInfo& info, const Lambda& lambda)
        : writer_(writer), info_(info), lambda_(lambda), body_(writer.context.function_for(lambda.method)) {
        import_pending(writer.context);
        observed_ = observed_from(writer.context, body_);
        for (const ir::Function* function : reachable_from(body_)) {
            for_each_node(*function, [&](const ir::Expr& node) {
                if (node.op == ir::Op::FieldAddress || node.op == ir::Op::Member) {
                    used_.insert(node.field);
                } else if (node.op == ir::Op::Equal || node.op == ir::Op::NotEqual) {
                    compares_pointers_ |= node.operands[0]->type->is_pointer() && !node.operands[1]->is_constant();
                }
            });
        }
    }

    Value bind_target() {
        const Method& method = lambda_.method;
        const Value target =
            method.signature.has_this ? bind_object(method.owner, false) : bind_value(target_of(method).type, "this");
        const bool changes_any = !copied_.empty() && may_change(body_, copied_);
        for (std::size_t i = 0; changes_any && i < copied_.size(); ++i) {
            if (may_change(body_, {&copied_[i], 1})) {
                writer_.add({Problem::Capture,
                             fmt::format("The lambda changes the captured '{}', of which each thread has its own copy. "
                                         "Sum and Reduce give a total",
                                         copied_names_[i])});
            }
        }
        return target;
    }

private:
    // The address of the one copy of the object at the end of the path.
    Value bind_object(const ClrType* declared, bool may_be_null) {
        const auto known = lambda_.objects.find(path_);
        if (known != lambda_.objects.end() && known->second.type) {
            const auto& [type, identity, bounds] = known->second;
            if (!copies_.contains(identity)) {
                fill(copies_[identity] = new_copy(type), type);
            }
            return copies_[identity];
        }
        writer_.context.note_instance(declared);
        const std::size_t parameters = info_.parameters.size();
        Value copy = new_copy(declared);
        fill(copy, declared);
        // On its way to a parameter the host sees by itself whether an object is null, and what its class is.
        const bool is_looked_at = may_be_null || observed_.virtual_calls.contains(declared);
        if (compares_pointers_ || (is_looked_at && info_.parameters.size() == parameters)) {
            info_.objects.push_back({lambda_.index, path_, declared->name});
        }
        return copy;
    }

    Value new_copy(const ClrType* type) {
        const ir::Type* lowered = writer_.lower(type);
        ir::Variable* copy = writer_.new_variable(lowered->is_pointer() ? lowered->element : lowered, "captured");
        writer_.assign(copy, writer_.build.zero(copy->type), ir::Zeroing::Fresh);
        return writer_.hold(writer_.build.address_of(copy));
    }

    // With the fields that the lambda uses.
    void fill(const Value& copy, const ClrType* type) {
        if (std::ranges::count(open_, type) != 0) {
            refuse(Problem::Capture, "The lambda reaches a '{}' from another, which cannot be copied to a device",
                   display_name(*type));
        }
        open_.push_back(type);
        for (const PlacedField& own : writer_.context.layouts.fields_of(type)) {
            // An inherited field is known by its place in the class that declares it.
            if (own.field && used_.contains(writer_.context.layouts.place_of(own.source).field)) {
                path_.push_back(step_to(own.source));
                const Value value = bind_or_refuse(own.source);
                store_to(writer_, writer_.build.field_address(writer_.read(copy), *own.field), value);
                path_.pop_back();
            }
        }
        open_.pop_back();
    }

    // A refusal leaves a value that no pass can know, so that the lambda's other refusals are found too.
    Value bind_or_refuse(const FieldRef& field) {
        const std::size_t depth = path_.size();
        const std::size_t open = open_.size();
        try {
            return bind_field(field);
        } catch (const Refusal& refusal) {
            path_.resize(depth);
            open_.resize(open);
            writer_.add(refusal);
            return writer_.hold(writer_.context.add_parameter(writer_.function, writer_.lower(field.type), "refused"));
        }
    }

    Value bind_field(const FieldRef& field) {
        Context& context = writer_.context;
        const std::string name = member_source_name(field.name);
        if (const ir::Field* placed = context.layouts.place_of(field).field;
            field.owner->category == Category::Class && std::ranges::count(copied_, placed) == 0) {
            copied_.push_back(placed);
            copied_names_.push_back(name);
        }
        return bind_value(field.type, name, !is_link_of_closure(field.name));
    }

    Value bind_value(const ClrType* type, const std::string& name, bool may_be_null = true) {
        Context& context = writer_.context;
        const ir::Type* lowered = writer_.lower(type);
        const auto known = lambda_.objects.find(path_);
        if (known != lambda_.objects.end() && !known->second.type) {
            return {Value::Kind::Null};
        }
        if (type->category == Category::Class && lowered->is_pointer()) {
            return bind_object(type, may_be_null);
        }
        // A stand-in's fields are not those of the real type, but for a tuple's.
        const bool has_real_fields =
            !type->definition || !type->definition.is_standin() || type->full_name.starts_with("System.ValueTuple");
        if (type->category == Category::Struct && lowered->has_pointers && has_real_fields) {
            const Value copy = new_copy(type);
            fill(copy, type);
            return load_from(writer_, writer_.read(copy));
        }
        try {
            require_launchable(context, type);
            if (lowered->is_array() && lowered->element->has_pointers) {
                refuse(Problem::Capture, "A '{}' cannot be copied to a device", display_name(*type));
            }
        } catch (const Refusal& refusal) {
            refuse(Problem::Capture, "The lambda captures '{}'. {}", name, refusal.message);
        }
        Parameter& parameter = info_.parameters.emplace_back(context.layouts.describe_parameter(type));
        parameter.name = lambda_.name + "." + name;
        parameter.capture_path = path_;
        if (observed_.compared_arrays.contains(lowered)) {
            info_.objects.push_back({lambda_.index, path_, type->name});
        }
        ir::Expr* value = context.add_parameter(writer_.function, lowered, name);
        if (known != lambda_.objects.end() && lowered->rank > 1 && known->second.lower_bounds.size() == lowered->rank) {
            std::ranges::transform(known->second.lower_bounds, value->operands.last(lowered->rank).begin(),
                                   [&](std::int32_t bound) { return writer_.build.integer(bound); });
        }
        return writer_.hold(value);
    }

    Writer& writer_;
    FunctionInfo& info_;
    const Lambda& lambda_;
    ir::Function* body_;
    std::map<std::size_t, Value> copies_;
    Observations observed_;
    bool compares_pointers_ = false;
    std::set<const ir::Field*> used_;
    // The fields of classes that were bound.
    std::vector<const ir::Field*> copied_;
    std::vector<std::string> copied_names_;
    CapturePath path_;
    TypeList open_;
};

Value bind_lambda(Writer& writer, FunctionInfo& info, const ClrType* type, const Lambda& lambda) {
    const Method& method = lambda.method;
    if (method.signature.has_this && method.owner->is_value_type()) {
        refuse(Problem::Capture,
               "A delegate bound to the struct method '{}' cannot be launched; a lambda that calls it can",
               display_name(method));
    }
    const Value target = has_target(writer.context, type, method) ? CaptureBinder(writer, info, lambda).bind_target()
                                                                  : Value{Value::Kind::Null};
    return new_delegate(writer, type, method, target);
}

} // namespace

void add_lambda_kernel(Context& context, const Method& kernel, const std::vector<const Method*>& lambdas,
                       const std::vector<CapturedObject>& objects) {
    FunctionInfo info = describe_function(kernel);
    info.is_kernel = true;
    info.objects = objects;
    for (const Method* lambda : lambdas) {
        info.lambdas.push_back(lambda->owner->full_name + "::" + std::string(lambda->name));
    }
    const Method& first =
        lambdas.front()->definition && !lambdas.front()->definition.is_standin() ? *lambdas.front() : kernel;
    try {
        ir::Function& function = *context.new_function(kernel);
        const ir::Function& named_after = *context.new_function(first);
        function.is_kernel = true;
        function.name += "_" + member_source_name(first.name);
        function.qualified_name = function.name;
        function.display_name = named_after.display_name;
        function.location = named_after.location;
        function.assembly_path = named_after.assembly_path;
        Writer writer(context, function, *kernel.definition.assembly);
        writer.block = context.program.new_block(function, 0);
        const std::vector<std::string> names = parameter_names(kernel);
        const std::vector<KnownObjects> known = learn_objects(context, lambdas, objects);
        Values arguments;
        std::uint32_t bound = 0;
        for (std::size_t i = 0; i < names.size(); ++i) {
            const ClrType* type = kernel.signature.parameters[i];
            if (type->category == Category::Delegate && bound < lambdas.size()) {
                arguments.push_back(bind_lambda(writer, info, type, {*lambdas[bound], bound, names[i], known[bound]}));
                ++bound;
                continue;
            }
            require_launchable(context, type);
            info.parameters.emplace_back(context.layouts.describe_parameter(type)).name = names[i];
            ir::Expr* value = context.add_parameter(function, writer.lower(type), names[i]);
            arguments.push_back(value ? writer.hold(value) : Value{Value::Kind::Erased});
        }
        import_call(writer, kernel, arguments);
        order_blocks(function);
        function.info = std::move(info);
        context.program.roots.push_back(&function);
    } catch (const Refusal& refusal) {
        add_refused_root(context, first, refusal);
    }
}

} // namespace cudafy::import
