// A lambda kernel rebuilds each lambda's closure from its own parameters, then calls the generic kernel's body.
#include "clr/source_names.h"
#include "import/body.h"
#include "import/delegates.h"
#include "import/dispatch.h"
#include "import/entry_points.h"
#include "import/memory.h"
#include "ir/call_graph.h"
#include "ir/flow.h"

#include <algorithm>

namespace cudafy::import {
namespace {

// Whether a struct's method stores to its `this`, itself or through the methods that it calls on it.
bool changes_this(const ir::Function& method, std::set<const ir::Function*>& seen) {
    if (method.parameters.empty() || !seen.insert(&method).second) {
        return false;
    }
    std::set<const ir::Variable*> inside{method.parameters.front()};
    const auto points_inside = [&](const ir::Expr* address) {
        const ir::Expr& root = ir::address_root(*address);
        return root.op == ir::Op::Get && inside.contains(root.variable);
    };
    for (const ir::Block* block : method.blocks) {
        for (const ir::Statement& statement : block->statements) {
            const ir::Expr* value = statement.value;
            if (statement.kind == ir::StatementKind::Store && points_inside(statement.address)) {
                return true;
            }
            if (value && value->op == ir::Op::Call && !value->operands.empty() && points_inside(value->operands[0]) &&
                changes_this(*value->function, seen)) {
                return true;
            }
            if (statement.assigns() && points_inside(value)) {
                inside.insert(statement.variable);
            }
        }
    }
    return false;
}

class CaptureBinder {
public:
    CaptureBinder(Writer& writer, FunctionInfo& info, const Method& lambda) : writer_(writer), info_(info) {
        Context& context = writer.context;
        ir::Function* body = context.function_for(lambda);
        import_pending(context);
        for (const ir::Function* function : reachable_from(body)) {
            for_each_node(*function, [&](const ir::Expr& node) {
                if (node.op == ir::Op::FieldAddress || node.op == ir::Op::Member) {
                    used_.insert(node.field);
                } else if (node.op == ir::Op::Call && !node.operands.empty()) {
                    note_receiver(node);
                }
            });
            const auto& changed = context.changed_fields[function];
            changed_.insert(changed.begin(), changed.end());
        }
    }

    // The address of a copy of the object, with the fields that the lambda uses.
    Value bind_object(const ClrType* type, const std::string& name) {
        if (std::ranges::count(open_, type) != 0) {
            refuse(Problem::Capture, "The lambda reaches a '{}' from another, which cannot be copied to a device",
                   display_name(*type));
        }
        open_.push_back(type);
        const ir::Type* lowered = writer_.lower(type);
        ir::Variable* copy = writer_.new_variable(lowered->is_pointer() ? lowered->element : lowered, "captured");
        writer_.assign(copy, writer_.build.zero(copy->type), ir::Zeroing::Fresh);
        Value object = writer_.hold(writer_.build.address_of(copy));
        for (const PlacedField& own : writer_.context.layouts.fields_of(type)) {
            // An inherited field is known by its place in the class that declares it.
            if (own.field && used_.contains(writer_.context.layouts.place_of(own.source).field)) {
                path_.emplace_back(own.source.name);
                const Value value = bind_field(own.source, name);
                store_to(writer_, writer_.build.field_address(writer_.read(object), *own.field), value);
                path_.pop_back();
            }
        }
        open_.pop_back();
        return object;
    }

private:
    void note_receiver(const ir::Expr& call) {
        std::set<const ir::Function*> seen;
        const ir::Expr* step = call.operands[0];
        if (step->op == ir::Op::FieldAddress && changes_this(*call.function, seen)) {
            for (; step->op == ir::Op::FieldAddress; step = step->operands[0]) {
                changed_.insert(step->field);
            }
        }
    }

    Value bind_field(const FieldRef& field, const std::string& prefix) {
        Context& context = writer_.context;
        const std::string name = member_source_name(field.name);
        if (changed_.contains(context.layouts.place_of(field).field) && field.owner->category == Category::Class) {
            refuse(Problem::Capture, "The lambda changes the captured '{}', of which each thread has its own copy",
                   name);
        }
        const ClrType* type = field.type;
        const ir::Type* lowered = writer_.lower(type);
        if (type->category == Category::Class && lowered->is_pointer()) {
            return bind_object(type, prefix);
        }
        // A stand-in's fields are not those of the real type, but for a tuple's.
        const bool has_real_fields =
            !type->definition || !type->definition.is_standin() || type->full_name.starts_with("System.ValueTuple");
        if (type->category == Category::Struct && lowered->has_pointers && has_real_fields) {
            return load_from(writer_, writer_.read(bind_object(type, prefix)));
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
        parameter.name = prefix + "." + name;
        parameter.capture_path = path_;
        return writer_.hold(context.add_parameter(writer_.function, lowered, name));
    }

    Writer& writer_;
    FunctionInfo& info_;
    std::set<const ir::Field*> used_;
    std::set<const ir::Field*> changed_;
    std::vector<std::string> path_;
    TypeList open_;
};

Value bind_lambda(Writer& writer, FunctionInfo& info, const Method& lambda, const std::string& name) {
    if (lambda.signature.has_this && lambda.owner->is_value_type()) {
        refuse(Problem::Capture,
               "A delegate bound to the struct method '{}' cannot be launched; a lambda that calls it can",
               display_name(lambda));
    }
    const Value target = lambda.signature.has_this ? CaptureBinder(writer, info, lambda).bind_object(lambda.owner, name)
                                                   : Value{Value::Kind::Null};
    return new_delegate(writer, lambda, target);
}

} // namespace

void add_lambda_kernel(Context& context, const Method& kernel, const std::vector<const Method*>& lambdas) {
    FunctionInfo info = describe_function(kernel);
    info.is_kernel = true;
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
        Values arguments;
        std::size_t bound = 0;
        for (std::size_t i = 0; i < names.size(); ++i) {
            const ClrType* type = kernel.signature.parameters[i];
            if (type->category == Category::Delegate && bound < lambdas.size()) {
                arguments.push_back(bind_lambda(writer, info, *lambdas[bound++], names[i]));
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
