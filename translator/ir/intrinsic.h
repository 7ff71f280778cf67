// The rows of intrinsics.def.
#pragma once

#include "ir/type.h"

#include <span>
#include <string_view>

namespace cudafy::ir {

enum class Intrinsic : std::uint16_t {
#define CUDAFY_INTRINSIC(name, ...) name,
#include "ir/intrinsics.def"
};

// What it does besides giving a value and following the pointers that its signature names.
enum class Action : std::uint8_t {
    Compute,  // Nothing.
    Maths,    // Nothing; it is of C's maths library, whose functions of float end in f.
    Locate,   // Nothing; it is the same throughout a thread and free to read, like threadIdx.x.
    Format,   // Nothing; its text lasts only as long as the Print of which it is an operand.
    Mark,     // It tells something of the code at its place, and so stays there.
    Print,    // It prints.
    Volatile, // Other threads see the access.
    Atomic,   // Likewise, and it is one step.
    Fence,    // It orders the thread's accesses.
    Barrier,  // The threads of its scope meet, and see each other's writes.
    Exchange, // The threads of a warp meet, and trade values.
    Wait,     // It takes or gives up what other threads may wait for, so no thread may stand for several.
};

// Whether the accesses around it keep their side of it, as the threads of its Scope see them.
enum class Ordering : std::uint8_t { None, Relaxed, Fenced };
enum class Scope : std::uint8_t { Thread, Warp, Block, Device, System };

// An operand or the result.
struct Slot {
    // The name of a number type or a letter, as in the signature.
    std::string_view type;
    bool is_pointer = false;
    bool is_read = false;
    bool is_written = false;
};

struct IntrinsicInfo {
    std::string_view name;
    Action action;
    Ordering ordering;
    Scope scope;
    std::string_view c_function;
    std::string_view header;
    Slot result;
    std::vector<Slot> operands;
    // Any operands may follow, and their pointers are read.
    bool is_variadic = false;

    bool involves_other_threads() const { return scope != Scope::Thread; }
    Slot operand(std::size_t index) const { return index < operands.size() ? operands[index] : Slot{.is_read = true}; }
};

const IntrinsicInfo& intrinsic_info(Intrinsic intrinsic);
// Ignores case and underscores.
std::optional<Intrinsic> find_intrinsic(std::string_view name);

} // namespace cudafy::ir
