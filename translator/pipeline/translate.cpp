#include "pipeline/translate.h"

#include "emit/emit.h"
#include "import/import.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "pipeline/stages.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy {
namespace {

void run_stages(ir::Program& program, const TranslationRequest& request, std::string_view last) {
    for (const Stage& stage : stages()) {
        stage.run(program, request);
        for (const ir::Function* function : stage.only_inspects ? std::span<ir::Function*>() : program.functions) {
            validate(*function, stage.name);
        }
        if (stage.name == last) {
            return;
        }
    }
}

} // namespace

Translation translate(const TranslationRequest& request) {
    ir::Program program;
    run_stages(program, request, {});
    emit::Output output = emit::emit_program(program);
    return {std::move(output.source), std::move(output.manifest)};
}

std::vector<std::string_view> stage_names() {
    std::vector<std::string_view> names{"il"};
    std::ranges::transform(stages(), std::back_inserter(names), &Stage::name);
    return names;
}

std::string print_stage(const TranslationRequest& request, std::string_view stage) {
    ir::Program program;
    if (stage == "il") {
        std::string text;
        import::import_program(request, program, &text);
        return text;
    }
    if (std::ranges::count(stages(), stage, &Stage::name) == 0) {
        fail(ErrorKind::Argument, "There is no stage '{}'.", stage);
    }
    run_stages(program, request, stage);
    return to_string(program);
}

} // namespace cudafy
