#include "raise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

std::string array_name(const Expr& data) {
    switch (data.op) {
    case Op::Get:
    case Op::AddressOf: return data.variable->name;
    case Op::GlobalAddress: return data.global->name;
    case Op::FieldAddress:
    case Op::Member:
        return data.operands[0]->type->is_array() || data.field->name.starts_with('_') ? array_name(*data.operands[0])
                                                                                       : data.field->name;
    case Op::Load:
    case Op::Offset:
    case Op::BitCast: return array_name(*data.operands[0]);
    default: return {};
    }
}

void number(Program& program, const Site& site, const std::string& array) {
    std::vector<FaultSite>& sites = program.manifest.fault_sites;
    if (!program.symbols.site_numbers.emplace(&site, site.number.value_or(sites.size())).second || site.number) {
        return;
    }
    sites.push_back({site.exception, site.message, site.location.file ? *site.location.file : "", site.location.line,
                     site.method, array, site.has_index, site.only_with_checks});
    if (!site.next_exception.empty()) {
        sites.emplace_back(sites.back()).exception = site.next_exception;
    }
}

} // namespace

void number_sites(Program& program) {
    for (const Function* function : program.functions) {
        for_each_node(*function, [&](const Expr& node) {
            if (node.site) {
                number(program, *node.site, node.op == Op::Element ? array_name(*node.operands[0]) : "");
            }
        });
        for (const Block* block : function->blocks) {
            if (block->exit.site) {
                number(program, *block->exit.site, "");
            }
        }
    }
}

} // namespace cudafy::passes
