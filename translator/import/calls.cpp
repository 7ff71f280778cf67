#include "import/calls.h"

#include "clr/marks.h"
#include "clr/source_names.h"
#include "import/memory.h"
#include "metadata/method_body.h"

#include <algorithm>
#include <cctype>

namespace cudafy::import {
namespace {

using ir::Expr;

// For each .NET parameter but a GThread, the placeholders of its C arguments.
std::vector<std::string> placeholders(Writer& writer, const Method& method) {
    std::vector<std::string> slots;
    int next = 0;
    for (const ClrType* parameter : writer.context.parameter_types(method)) {
        const ir::Type* type = writer.lower(parameter);
        if (type->is_void()) {
            continue;
        }
        std::string& slot = slots.emplace_back(fmt::format("{{{}}}", next++));
        for (int dimension = 0; dimension < type->rank; ++dimension) {
            slot += fmt::format(", {{{}}}", next++);
        }
    }
    return slots;
}

std::string call_of(const std::string& name, std::span<const std::string> slots) {
    std::string arguments;
    for (const std::string& slot : slots) {
        arguments += (arguments.empty() ? "" : ", ") + slot;
    }
    return name + "(" + arguments + ")";
}

std::string leaf_code(std::string_view given, const std::vector<std::string>& slots) {
    const auto is_name = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == ':';
    };
    if (std::ranges::all_of(given, is_name)) {
        return call_of(std::string(given), slots);
    }
    std::string code;
    for (std::size_t at = 0; at < given.size(); ++at) {
        const std::string_view rest = given.substr(at);
        if (rest.size() > 2 && rest[0] == '{' && rest[2] == '}' &&
            static_cast<std::size_t>(rest[1] - '0') < slots.size()) {
            code += slots[rest[1] - '0'];
            at += 2;
        } else {
            code += rest[0] == '{' && !(rest.starts_with("{T") && rest.find('}') == 3) ? "{{" : std::string(1, rest[0]);
        }
    }
    return code;
}

ir::Leaf dummy_leaf(Writer& writer, const Method& method, Dummy own) {
    const std::vector<std::string> slots = placeholders(writer, method);
    std::string name = member_source_name(method.name);
    ir::Leaf leaf{.effects = ir::effect::reads | ir::effect::writes | ir::effect::synchronizes, .is_foreign = true};
    if (own == Dummy::No) {
        // A member of a dummy struct.
        leaf.types = {writer.lower(method.owner)};
        leaf.code = method.is_constructor()     ? call_of("{T0}", slots)
                    : method.signature.has_this ? call_of("{0}->" + name, std::span(slots).subspan(1))
                                                : call_of("{T0}::" + name, slots);
        return leaf;
    }
    leaf.code = call_of(name, slots);
    if (own == Dummy::Included) {
        const auto& exists = writer.context.request.include_exists;
        if (exists && !exists(dummy_file(name))) {
            refuse(Problem::RunTimeFact, "The file '{}' of the dummy '{}' was not found", dummy_file(name),
                   display_name(method));
        }
        leaf.header = "\"" + dummy_file(name) + "\"";
    }
    return leaf;
}

// Null for a method that has IL to import.
const ir::Leaf* leaf_of(Writer& writer, const Method& method) {
    auto& leaves = writer.context.method_leaves;
    if (const auto known = leaves.find(&method); known != leaves.end()) {
        return known->second;
    }
    std::optional<ir::Leaf> leaf;
    if (const auto given = method.definition.attribute("Cudafy.StandIns", "LeafAttribute")) {
        leaf = {leaf_code(text_argument(*given, 0), placeholders(writer, method)),
                static_cast<ir::Effects>(integer_argument(*given, 1)), text_argument(*given, 2)};
        for (const ClrType* argument :
             method.type_arguments.empty() ? method.owner->arguments : method.type_arguments) {
            leaf->types.push_back(writer.lower(argument));
        }
    } else if (const Dummy own = dummy_of(method.definition);
               own != Dummy::No || dummy_of(method.owner->definition) != Dummy::No) {
        leaf = dummy_leaf(writer, method, own);
    }
    return leaves[&method] = leaf ? writer.context.program.keep(std::move(*leaf)) : nullptr;
}

void note_ref_arguments(Writer& writer, const Method& method, const Values& arguments) {
    const metadata::Assembly& file = method.definition.file();
    const std::size_t first = arguments.size() - method.signature.parameters.size();
    for (const Token token : file.method_def(method.definition.token).params) {
        const metadata::Param row = file.param(token);
        const std::size_t index = row.sequence - std::size_t{1};
        if (index < method.signature.parameters.size() && method.signature.parameters[index]->kind == ClrKind::ByRef &&
            !row.is_in() && arguments[first + index].is_runtime()) {
            note_change(writer, *arguments[first + index].expr);
        }
    }
}

bool never_returns(const Method& method) {
    const metadata::Assembly& file = method.definition.file();
    return file.method_def(method.definition.token).has_body() &&
           std::ranges::count(metadata::read_method_body(file, method.definition.token).instructions,
                              metadata::Opcode::Ret, &metadata::Instruction::opcode) == 0;
}

} // namespace

std::string dummy_file(std::string_view name) {
    return std::string(name) + ".cu";
}

void refuse_missing(Writer& writer, const Method& method) {
    const bool is_whole_type = method.owner->name == "System.Decimal" || method.owner->name == "System.Type" ||
                               method.owner->name.starts_with("System.Reflection.");
    if (is_whole_type || !method.owner->missing_assembly.empty()) {
        writer.lower(method.owner);
    }
    if (method.owner->name == "System.Threading.Monitor" || method.owner->name.starts_with("System.Threading.Lock")) {
        refuse(Problem::UnsupportedMember, "A lock cannot be taken on a device, where Interlocked does that job");
    }
    if (method.owner->primitive == ElementType::String || method.name == "ToString") {
        refuse(Problem::HeapObject, "'{}' is not available on a device, which cannot make strings",
               display_name(method));
    }
    if (method.name.starts_with("get_") && method.signature.parameters.empty()) {
        refuse(Problem::UnsupportedMember, "'{}' is not available on a device", display_name(method));
    }
    std::string parameters;
    for (const ClrType* type : method.signature.parameters) {
        parameters += (parameters.empty() ? "" : ", ") + display_name(*type);
    }
    refuse(Problem::UnsupportedMember, "'{}({})' is not available on a device", display_name(method), parameters);
}

Value call_method(Writer& writer, const Method& method, Values arguments) {
    const TypeList parameters = writer.context.parameter_types(method);
    const ir::Leaf* leaf = method.definition ? leaf_of(writer, method) : nullptr;
    if (!method.definition || (!leaf && method.definition.is_standin() &&
                               !method.definition.file().method_def(method.definition.token).has_body())) {
        refuse_missing(writer, method);
    }
    // A stand-in may be a struct where the framework has a class, so that the caller passes it by value.
    if (parameters.size() > method.signature.parameters.size() && method.owner->category == Category::Struct &&
        arguments[0].is_runtime() && arguments[0].expr->type->is_struct()) {
        arguments[0] = writer.hold(writer.copy_to_memory(arguments[0]));
    }
    std::vector<Expr*> operands;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (arguments[i].kind == Value::Kind::Boxed) {
            refuse_use(arguments[i]);
        }
        if (arguments[i].has_text() && never_returns(method)) {
            // A message for a helper that throws, which has no use for it on a device.
            arguments[i] = writer.hold(writer.build.string(u""));
        }
        writer.append_argument(operands, arguments[i], writer.lower(parameters[i]));
    }
    note_ref_arguments(writer, method, arguments);
    return writer.hold(leaf ? writer.build.leaf(leaf, writer.context.result_type(method), operands)
                            : writer.build.call(writer.context.function_for(method), operands));
}

Value call_standin(Writer& writer, const ClrType* type, std::string_view name, const TypeList& type_arguments,
                   Values arguments) {
    const Definition& owner = type->definition;
    const Definition method{owner.assembly, owner.file().find_members(owner.token, name).at(0)};
    return call_method(writer, *writer.context.members.method(type, method, type_arguments), std::move(arguments));
}

} // namespace cudafy::import
