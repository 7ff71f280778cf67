#include "pipeline/translate.h"

#include "emit/emit.h"
#include "import/import.h"
#include "ir/print.h"
#include "pipeline/stages.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy {

Translation translate(const TranslationRequest& request) {
    ir::Program program;
    run_stages(stages(), program, request);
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
    const auto last = std::ranges::find(stages(), stage, &Stage::name);
    if (last == stages().end()) {
        fail(ErrorKind::Argument, "There is no stage '{}'.", stage);
    }
    run_stages({stages().begin(), last + 1}, program, request);
    return to_string(program);
}

} // namespace cudafy
