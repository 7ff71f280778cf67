// Runs the cases in passes/<name>.ir. Each is a `# title`, the IR before the pass, and then `=>` and the IR after it,
// `=> unchanged`, `=> given_up` for a variant that must not be made, or `=> error` and its message. A line `after
// <passes>` names those that must run first. `launch <inputs>` gives those of a variant that is made at run time, and
// `loop <inputs>` those of a call of a loop. `graph` makes the kernel a loop whose graph holds what its first parameter
// points to.
#include "../testing/sandbox.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "ir_parser.h"
#include "lower/passes.h"
#include "optimise/passes.h"
#include "pipeline/stages.h"
#include "raise/passes.h"

#include <filesystem>
#include <sstream>

namespace cudafy::test_support {
namespace {

using namespace passes;

struct Case {
    std::string title;
    std::vector<std::string> earlier_passes;
    // Apart from `before`, since they are not printed.
    std::string structs;
    std::vector<std::int64_t> loop_inputs;
    bool has_graph = false;
    std::string before;
    std::string outcome;
    std::string after;
};

std::vector<Case> read_cases(const std::string& pass) {
    std::istringstream lines(platform::read_file("tests/cpp/translator/passes/" + pass + ".ir"));
    std::vector<Case> cases;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("# ")) {
            cases.push_back({line});
        } else if (line.starts_with("after ")) {
            std::istringstream names(line.substr(6));
            cases.back().earlier_passes.assign(std::istream_iterator<std::string>(names), {});
        } else if (line.starts_with("loop ")) {
            std::istringstream numbers(line.substr(5));
            cases.back().loop_inputs.assign(std::istream_iterator<std::int64_t>(numbers), {});
        } else if (line == "graph") {
            cases.back().has_graph = true;
        } else if (line.starts_with("=>")) {
            cases.back().outcome = line;
        } else if (!line.empty()) {
            Case& last = cases.back();
            (line.starts_with("struct ") || line.starts_with("launch ") ? last.structs
             : last.outcome.empty()                                     ? last.before
                                                                        : last.after) += line + "\n";
        }
    }
    return cases;
}

void run_pass(std::string name, ir::Program& program) {
    static const std::map<std::string, std::function<void(ir::Program&, ir::Function&)>> parts_of_stages{
        {"simplify_flow", simplify_flow},         {"propagate_copies", propagate_copies},
        {"remove_dead_code", remove_dead_code},   {"split_structs", split_structs},
        {"resolve_sizes", resolve_sizes},         {"simplify", simplify},
        {"nest_expressions", nest_expressions},   {"form_compound_stores", form_compound_stores},
        {"form_conditionals", form_conditionals},
    };
    if (parts_of_stages.contains(name)) {
        for (ir::Function* function : program.functions)
            parts_of_stages.at(name)(program, *function);
        return;
    }
    std::ranges::replace(name, '_', '-');
    const auto stage = std::ranges::find(stages(), name, &Stage::name);
    ASSERT_NE(stage, stages().end()) << name << " is not in the pipeline";
    run_stages({stage, 1}, program, {});
}

// The iterations, and for each array its first element, its last, and whether all of those are written.
std::string reach_of(const ir::Function& loop, const Case& test) {
    std::vector<std::int64_t> values;
    work_out(loop.info->reach, test.loop_inputs, values);
    std::string text = "reach";
    for (std::size_t i = 0; i < values.size(); ++i)
        text += i > 0 && i % 3 == 0           ? (holds(values[i]) ? " covered," : ",")
                : values[i] == unknown_number ? " ?"
                                              : fmt::format(" {}{}", values[i], i == 0 ? ":" : "");
    return text + "\n";
}

// Accesses are shown for their own pass alone.
std::string text_of(const ir::Program& program, const Case& test, const std::string& pass) {
    if (!test.loop_inputs.empty())
        return reach_of(*program.roots[0], test);
    if (pass == "store_kernels")
        return program.roots[0]->stored ? "stored\n" : "";
    std::istringstream lines(to_string(program));
    std::string text;
    for (std::string line; std::getline(lines, line);)
        text += line.starts_with("  accesses") && pass != "analyze_pointers" ? "" : line + "\n";
    return text;
}

void run_case(const Case& test, const std::string& pass) {
    SCOPED_TRACE(test.title);
    ir::Program program;
    parse_ir(program, test.structs + test.before);
    ASSERT_EQ(to_string(program), test.before) << "The text does not read back as itself.";
    if (!test.loop_inputs.empty() || test.has_graph)
        program.roots[0]->info = {.lambdas = {"body"}};
    if (test.has_graph)
        program.roots[0]->graph_slots = {program.roots[0]->parameters[0]->type->element};
    for (const std::string& earlier : test.earlier_passes)
        run_pass(earlier, program);
    const std::string before = text_of(program, test, pass);
    if (test.outcome == "=> error") {
        EXPECT_EQ(error_of([&] { run_pass(pass, program); }) + "\n", test.after);
        return;
    }
    run_pass(pass, program);
    for (const ir::Function* function : program.functions)
        validate(*function, pass);
    const std::string after = text_of(program, test, pass);
    if (test.outcome == "=> given_up") {
        EXPECT_TRUE(!contains(before, "given_up") && contains(after, "given_up")) << before << "The pass gave:\n"
                                                                                  << after;
        return;
    }
    EXPECT_TRUE(after == (test.outcome == "=> unchanged" ? before : test.after)) << "The pass gave:\n" << after;
    EXPECT_EQ(after == before, test.outcome == "=> unchanged");
}

// Every source file among the passes is one, but for the helpers, which have headers.
std::vector<std::string> all_passes() {
    std::vector<std::string> names;
    for (std::filesystem::path path : std::filesystem::recursive_directory_iterator("translator/passes"))
        if (path.extension() == ".cpp" && !exists(path.replace_extension(".h")))
            names.push_back(path.stem().string());
    std::ranges::sort(names);
    return names;
}

class Pass : public ::testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Ir, Pass, ::testing::ValuesIn(all_passes()), [](const auto& test) { return test.param; });

TEST_P(Pass, ChangesWhatItShouldAndNothingElse) {
    const std::vector<Case> cases = read_cases(GetParam());
    for (const Case& test : cases)
        run_case(test, GetParam());
    const auto left_alone = std::ranges::count(cases, "=> unchanged", &Case::outcome);
    EXPECT_GT(left_alone, 0) << "No case must be left alone.";
    EXPECT_LT(left_alone, std::ssize(cases)) << "No case must change.";
}

} // namespace
} // namespace cudafy::test_support
