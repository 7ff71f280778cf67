#include "manifest/formulas.h"

#include <algorithm>
#include <utility>

namespace cudafy {

std::int64_t operate(Operation operation, std::int64_t first, std::int64_t second) {
    if (first == unknown_number || second == unknown_number)
        return operation == Operation::Least ? std::max(first, second) : unknown_number;
    std::int64_t result = 0;
    switch (operation) {
    case Operation::Add: return __builtin_add_overflow(first, second, &result) ? unknown_number : result;
    case Operation::Multiply: return __builtin_mul_overflow(first, second, &result) ? unknown_number : result;
    case Operation::Divide: return second > 0 ? first / second - (first % second < 0 ? 1 : 0) : unknown_number;
    case Operation::Greatest: return std::max(first, second);
    case Operation::Least: return std::min(first, second);
    default: return holds(first) ? second : unknown_number;
    }
}

void work_out(const Formulas& formulas, std::span<const std::int64_t> inputs, std::vector<std::int64_t>& values) {
    values.clear();
    for (const auto& [operation, first, second] : formulas.steps) {
        values.push_back(operation == Operation::Constant ? first
                         : operation == Operation::Input  ? inputs[first]
                                                          : operate(operation, values[first], values[second]));
    }
    for (const std::uint32_t step : formulas.results)
        values.push_back(std::int64_t{values[step]});
    values.erase(values.begin(), values.begin() + std::ssize(formulas.steps));
}

InputSet inputs_of(const Formulas& formulas) {
    InputSet inputs = 0;
    for (const Step& step : formulas.steps)
        inputs |= step.operation == Operation::Input ? InputSet{1} << step.first : 0;
    return inputs;
}

bool is_well_formed(const Formulas& formulas, std::size_t inputs) {
    const auto is_below = [](std::int64_t index, std::size_t end) { return index >= 0 && std::cmp_less(index, end); };
    const auto is_valid = [&](const Step& step) {
        const auto earlier = static_cast<std::size_t>(&step - formulas.steps.data());
        return step.operation == Operation::Input
                   ? is_below(step.first, inputs)
                   : step.operation == Operation::Constant ||
                         (step.operation <= Operation::When && is_below(step.first, earlier) &&
                          is_below(step.second, earlier));
    };
    return std::ranges::all_of(formulas.steps, is_valid) &&
           std::ranges::all_of(formulas.results, [&](std::uint32_t step) { return step < formulas.steps.size(); });
}

} // namespace cudafy
