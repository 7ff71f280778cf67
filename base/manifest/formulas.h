// Arithmetic on a launch's integers, which the translator writes and the host works out before the launch.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace cudafy {

// A launch's inputs are its grid's three sizes, its block's, and then its integer arguments.
inline constexpr std::uint32_t grid_input = 0;
inline constexpr std::uint32_t block_input = 3;
inline constexpr std::uint32_t first_argument_input = 6;
// So that a set of them is a word of bits.
inline constexpr std::uint32_t most_inputs = 64;
using InputSet = std::uint64_t;

// An integer among a kernel's C parameters.
struct IntegerArgument {
    std::uint32_t parameter = 0;
    // Not 0 only for a field of a struct.
    std::uint32_t offset = 0;
    std::uint32_t size = 4;
    bool is_signed = true;

    bool operator==(const IntegerArgument&) const = default;
};

// What overflows, or could not be worked out. It makes any operation's result unknown, except that of Least.
inline constexpr std::int64_t unknown_number = std::numeric_limits<std::int64_t>::min();

// A condition is a number too, so that "both" is Greatest and "either" is Least.
inline bool holds(std::int64_t condition) {
    return condition != unknown_number && condition <= 0;
}

enum class Operation : std::uint8_t {
    Constant, // `first`
    Input,    // The one of index `first`.
    Add,      // From here on, `first` and `second` are indices of earlier steps.
    Multiply,
    Divide, // Rounds down. Unknown unless the divisor is positive.
    Greatest,
    Least, // Of those that are known.
    When,  // The second, if the first holds.
};

struct Step {
    Operation operation = Operation::Constant;
    std::int64_t first = 0;
    std::int64_t second = 0;

    auto operator<=>(const Step&) const = default;
};

struct Formulas {
    std::vector<Step> steps;
    // Indices of steps.
    std::vector<std::uint32_t> results;

    bool operator==(const Formulas&) const = default;
};

std::int64_t operate(Operation operation, std::int64_t first, std::int64_t second);

// Leaves the results in `values`, whose memory it uses for the steps.
void work_out(const Formulas& formulas, std::span<const std::int64_t> inputs, std::vector<std::int64_t>& values);

InputSet inputs_of(const Formulas& formulas);

// Whether every index in it is of something that is there.
bool is_well_formed(const Formulas& formulas, std::size_t inputs);

} // namespace cudafy
