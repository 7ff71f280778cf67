#include "import/lambda_search.h"

#include "clr/marks.h"
#include "import/entry_points.h"
#include "import/handle_lengths.h"
#include "import/method_shape.h"

#include <algorithm>
#include <ranges>

namespace cudafy::import {
namespace {

using metadata::Opcode;
using metadata::Table;

std::size_t delegate_count(const Method& method) {
    return std::ranges::count(method.signature.parameters, Category::Delegate, &ClrType::category);
}

// What a call of a method of ours launches.
struct Launcher {
    const Method* method;
    std::vector<const Method*> kernels;
    // Our own delegate, which the kernels take after the caller's.
    const Method* source;
};

const ClrType* type_named_by(Context& context, const Method& method, const metadata::AttributeArguments& attribute) {
    return context.types.resolve(*method.definition.assembly, metadata::parse_type_name(text_argument(attribute, 0)));
}

const Method* source_behind(Context& context, const Method& method) {
    const auto attribute = method.definition.attribute("Cudafy.Loops", "LambdaSourceAttribute");
    if (!attribute || method.type_arguments.empty()) {
        return nullptr;
    }
    const ClrType* generic = type_named_by(context, method, *attribute);
    const Definition& type = generic->definition;
    for (const Token member :
         type ? type.file().find_members(type.token, text_argument(*attribute, 1)) : std::vector<Token>()) {
        if (member.table() == Table::MethodDef) {
            return context.members.method(context.types.instance(generic, {method.type_arguments[0]}),
                                          {type.assembly, member}, {});
        }
    }
    return nullptr;
}

std::vector<const Method*> kernels_behind(Context& context, const Method& method) {
    std::vector<const Method*> kernels;
    const auto attribute = method.definition.attribute("Cudafy", "LambdaKernelAttribute");
    if (!attribute || attribute->fixed.size() != 2 ||
        std::ranges::count(method.type_arguments, true, &ClrType::is_open) != 0) {
        return kernels;
    }
    const ClrType* holder = type_named_by(context, method, *attribute);
    const Definition& type = holder->definition;
    for (const metadata::AttributeValue& name : attribute->fixed[1].elements) {
        for (const Token member : type ? type.file().find_members(type.token, name.text) : std::vector<Token>()) {
            if (member.table() == Table::MethodDef &&
                type.file().generic_param_count(member) == method.type_arguments.size()) {
                kernels.push_back(context.members.method(holder, {type.assembly, member}, method.type_arguments));
            }
        }
    }
    return kernels;
}

std::map<Token, Launcher> find_launchers(Context& context, LoadedAssembly& assembly) {
    const metadata::Assembly& file = *assembly.file;
    std::map<Token, Launcher> launchers;
    for (const Table table : {Table::MemberRef, Table::MethodSpec}) {
        for (const Token token : file.rows(table)) {
            const Token member = table == Table::MethodSpec ? file.method_spec(token).method : token;
            if (member.table() != Table::MemberRef) {
                continue;
            }
            const metadata::MemberRef row = file.member_ref(member);
            if (!row.is_field() && row.parent.table() == Table::TypeRef &&
                file.type_ref(row.parent).name_space.starts_with("Cudafy")) {
                const Method* method = context.members.resolve_method(assembly, token, {});
                if (auto kernels = kernels_behind(context, *method); !kernels.empty()) {
                    launchers[token] = {method, std::move(kernels), source_behind(context, *method)};
                }
            }
        }
    }
    return launchers;
}

// The method of the delegate that these instructions make, or null if they get their value in another way.
const Method* delegate_made_by(Context& context, const Definition& caller,
                               std::span<const metadata::Instruction> code) {
    for (const metadata::Instruction& instruction : std::views::reverse(code)) {
        if (instruction.opcode == Opcode::Ldftn) {
            return context.members.resolve_method(*caller.assembly, instruction.token, {});
        }
        if (instruction.opcode == Opcode::Call || instruction.opcode == Opcode::Callvirt) {
            break;
        }
    }
    return nullptr;
}

// The methods that the call's arguments make delegates of.
std::vector<const Method*> lambdas_before(Context& context, const Definition& caller, const metadata::MethodBody& body,
                                          std::size_t call, const TypeList& parameters, HandleLengths& handle_lengths) {
    const MethodShape shape = find_shape(caller, body);
    const InstructionShape& at_call = shape.instructions[call];
    std::vector<const Method*> lambdas;
    bool is_bounded_by_handle = false;
    std::size_t end = call;
    // An argument's code starts where the stack last had only what lies below it. The lowest is `this`.
    for (std::uint32_t taken = 1; taken < at_call.pops && taken <= parameters.size(); ++taken) {
        std::size_t start = end;
        while (start > 0 && shape.instructions[start].depth > at_call.depth - taken) {
            --start;
        }
        if (parameters[parameters.size() - taken]->category != Category::Delegate) {
            is_bounded_by_handle |= handle_lengths.are_used(body, start, end);
        } else if (const Method* lambda =
                       delegate_made_by(context, caller, std::span(body.instructions).subspan(start, end - start))) {
            lambdas.insert(lambdas.begin(), lambda);
        }
        end = start;
    }
    const bool are_known = std::ranges::all_of(lambdas, [](const Method* lambda) {
        return lambda->definition && !lambda->owner->is_open &&
               std::ranges::count(lambda->type_arguments, true, &ClrType::is_open) == 0;
    });
    if (are_known && is_bounded_by_handle && !lambdas.empty()) {
        add_refused_root(context, *lambdas.front(),
                         {Problem::HandleLength, "The loop's bound is the length of a handle, which is 0 on the host"});
    }
    return are_known ? lambdas : std::vector<const Method*>();
}

} // namespace

std::vector<LambdaLaunch> find_lambda_launches(Context& context, LoadedAssembly& assembly) {
    const metadata::Assembly& file = *assembly.file;
    const auto launchers = find_launchers(context, assembly);
    std::vector<LambdaLaunch> launches;
    std::set<LambdaLaunch> seen;
    HandleLengths handle_lengths(file);
    for (const Token method : launchers.empty() ? metadata::TokenRange{} : file.rows(Table::MethodDef)) {
        if (!file.method_def(method).has_body()) {
            continue;
        }
        const metadata::MethodBody body = metadata::read_method_body(file, method);
        for (std::size_t index = 0; index < body.instructions.size(); ++index) {
            const auto launcher = launchers.find(body.instructions[index].token);
            if (launcher == launchers.end()) {
                continue;
            }
            const auto& [called, kernels, source] = launcher->second;
            std::vector<const Method*> lambdas =
                lambdas_before(context, {&assembly, method}, body, index, called->signature.parameters, handle_lengths);
            if (source) {
                lambdas.push_back(source);
            }
            for (const Method* kernel : kernels) {
                // A kernel with no delegate is one of the same job's other steps.
                LambdaLaunch launch{kernel, delegate_count(*kernel) == 0 ? std::vector<const Method*>() : lambdas};
                if (launch.lambdas.size() == delegate_count(*kernel) && seen.insert(launch).second) {
                    launches.push_back(std::move(launch));
                }
            }
        }
    }
    return launches;
}

} // namespace cudafy::import
