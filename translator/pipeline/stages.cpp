#include "pipeline/stages.h"

#include "import/import.h"
#include "ir/call_graph.h"
#include "lower/passes.h"
#include "optimise/passes.h"
#include "raise/passes.h"

namespace cudafy {
namespace {

using namespace passes;

template <void (*Pass)(ir::Program&)>
void whole(ir::Program& program, const TranslationRequest&) {
    Pass(program);
}

template <void (*Pass)(ir::Program&, ir::Function&)>
void each(ir::Program& program, const TranslationRequest&) {
    for (ir::Function* function : program.functions) {
        Pass(program, *function);
    }
}

void import_stage(ir::Program& program, const TranslationRequest& request) {
    import::import_program(request, program);
    collect_functions(program);
}

void refusal_stage(ir::Program& program, const TranslationRequest& request) {
    report_refusals(program, !request.live_lengths);
}

constexpr Stage table[] = {
    {"import", import_stage},

    // Lower. Inlining brings lambdas to their calls and sizes to their arrays; the next three deal with what it leaves.
    {"inline-calls", whole<inline_calls>},
    {"weigh-lambdas", each<weigh_lambdas>},
    {"dispatch-delegates", whole<dispatch_delegates>},
    {"check-sizes", each<check_sizes>, true},
    // Every call's target is known now.
    {"analyze-pointers", whole<analyze_pointers>, true},
    {"check-escapes", each<check_escapes>, true},
    {"check-static-writes", each<check_static_writes>, true},
    {"mark-counters", each<mark_counters>, true},

    // Optimise. What holds for any launch comes before the kernels are copied.
    {"relax-atomics", whole<relax_atomics>, true},
    {"make-variants", whole<make_variants>},
    {"apply-facts", each<apply_facts>},
    // The second takes every any-order loop that the first leaves.
    {"merge-rounds", each<merge_rounds>},
    {"distribute-rounds", each<distribute_rounds>},
    {"unroll-loops", each<unroll_loops>},

    // Raise. The next is exact only once each address is written where it is used.
    {"form-expressions", each<form_expressions>},
    {"check-alignment", each<check_alignment>, true},
    // After the last check, so that all refusals come at once, and none from code that turned out to be dead.
    {"report-refusals", refusal_stage, true},
    // It looks for forms in whole expressions.
    {"avoid-assembler-bugs", each<avoid_assembler_bugs>},
    // While arrays have the names that the user gave them.
    {"number-sites", whole<number_sites>, true},
    {"name-symbols", whole<name_symbols>, true},
    {"place-globals", whole<place_globals>, true},
    {"structure-control-flow", each<structure_control_flow>},
    // A name need be unique only within its variable's scope.
    {"place-declarations", each<place_declarations>, true},
    {"name-variables", each<name_variables>, true},
};

} // namespace

std::span<const Stage> stages() {
    return table;
}

} // namespace cudafy
