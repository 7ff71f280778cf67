#include "emit/emit.h"

#include "emit/data_printer.h"
#include "emit/describe.h"
#include "emit/expression_printer.h"
#include "emit/function_printer.h"
#include "emit/prelude.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy::emit {
namespace {

std::string print_includes(const std::vector<std::string>& files) {
    std::string text;
    for (const std::string& file : files) {
        // An #include has no escapes.
        if (std::ranges::any_of(file, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\' || c == '/'; })) {
            fail(ErrorKind::Language, "The dummy's file {} cannot be named in an #include.", quoted(file));
        }
        text += "#include \"" + file + "\"\n";
    }
    return text.empty() ? text : text + "\n";
}

std::string print_constants(const ir::Program& program, Symbols& symbols, SiteTable& sites) {
    const LocalNames no_locals;
    ExpressionPrinter printer(symbols, sites, no_locals);
    std::string text;
    for (const ir::Define& define : program.defines) {
        const std::string value = printer.value(*define.value);
        text += fmt::format("#define {} {}\n", legal_identifier(define.name, Scope::Local),
                            value.starts_with('-') ? "(" + value + ")" : value);
    }
    for (const ir::MarkedEnum& marked : symbols.enums) {
        text += fmt::format("enum {} : {} {{\n", marked.name, symbols.name(marked.type));
        for (const ir::Define& member : marked.members) {
            text += fmt::format("    {} = {},\n", member.name, printer.value(*member.value));
        }
        text += "};\n";
    }
    return text.empty() ? text : text + "\n";
}

} // namespace

Output emit_program(const ir::Program& program) {
    Symbols symbols(program);
    SiteTable sites;
    SitesByFunction sites_by_function;
    Source source;
    Prelude prelude(source);
    const std::string defines = print_constants(program, symbols, sites);
    std::vector<PrintedFunction> printed;
    for (const ir::Type* type : symbols.structs) {
        if (!type->header.empty() && !type->header.starts_with('"')) {
            prelude.paste_for(type, type->header);
        }
    }
    for (const std::string& header : symbols.headers) {
        prelude.paste_for(nullptr, header);
    }
    for (const ir::Function* function : program.functions) {
        symbols.headers.clear();
        printed.push_back(print_function(*function, symbols, sites));
        sites_by_function[function] = std::exchange(sites.recent, {});
        for (const Source::Owner owner : {Source::Owner(function), Source::Owner(&function->restricted)}) {
            for (const std::string& header : symbols.headers) {
                prelude.paste_for(owner, header);
            }
            source.require(owner, named_by(function->result));
            for (const ir::Variable* variable : function->variables) {
                source.require(owner, named_by(variable->type));
            }
            for_each_node(*function, [&](const ir::Expr& node) {
                source.require(owner, named_by(node.type));
                if (node.op == ir::Op::Call) {
                    source.require(owner, node.function);
                } else if (node.op == ir::Op::GlobalAddress) {
                    source.require(owner, node.global);
                } else if (node.op == ir::Op::Leaf && !node.leaf->header.empty() && !node.leaf->is_foreign) {
                    prelude.paste_for(owner, node.leaf->header);
                }
            });
        }
    }
    source.append(nullptr, defines + print_includes(symbols.struct_includes));
    print_structs(symbols, source);
    print_globals(symbols, source);
    for (std::size_t i = 0; i < printed.size(); ++i) {
        // Callees come first, so few functions need a prototype.
        const ir::Function* function = program.functions[i];
        if (function->is_recursive || (symbols.has_foreign_code && function->info && !function->is_kernel)) {
            source.append(function, printed[i].prototype);
        }
    }
    source.append(nullptr, print_includes(symbols.function_includes));
    for (std::size_t i = 0; i < printed.size(); ++i) {
        source.append(program.functions[i], printed[i].definition + "\n");
        if (!printed[i].restricted_definition.empty()) {
            source.append(&program.functions[i]->restricted, printed[i].restricted_definition + "\n");
        }
    }
    Manifest manifest = describe_program(program, symbols, std::move(sites.sites), sites_by_function);
    for (std::size_t i = 0; i < program.roots.size() && !symbols.has_foreign_code && manifest.includes.empty(); ++i) {
        FunctionInfo& info = manifest.functions[program.manifest.functions.size() + i];
        if (info.is_kernel) {
            info.source = source.ranges_for(program.roots[i]);
        }
        for (VariantInfo& variant : info.variants) {
            variant.source = source.ranges_for(&program.roots[i]->restricted);
        }
    }
    return {source.take_text(), std::move(manifest)};
}

} // namespace cudafy::emit
