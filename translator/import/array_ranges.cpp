// Array.Clear and Array.Copy, which take an array of any type and rank.
#include "import/intrinsics.h"
#include "import/memory.h"

namespace cudafy::import {

// Clear(array, [start, count]), Copy(from, [start], to, [start], count) and from.CopyTo(to, start).
Value import_array_range(Writer& writer, const Method& method, const Values& arguments) {
    ir::Builder& build = writer.build;
    const ir::Type* element = writer.read_array(arguments[0])->type->element;
    const bool has_two = method.name != "Clear";
    const std::size_t other = has_two ? (arguments.size() == 5 ? 2 : 1) : 0;
    if (writer.read_array(arguments[other])->type != arguments[0].expr->type) {
        refuse(Problem::UnsupportedMember, "Copying between arrays of different types is not available on a device");
    }
    const auto number = [&](std::size_t index) {
        ir::Expr* value = writer.read(arguments[index]);
        if (!value->type->is_integral()) {
            refuse_use(arguments[index]);
        }
        return build.convert(ir::long_type(), value);
    };
    const Value count = writer.hold(arguments.size() == 1 || method.name == "CopyTo"
                                        ? build.convert(ir::long_type(), total_length(writer, arguments[0]))
                                        : number(arguments.size() - 1));
    const auto range = [&](std::size_t array, std::optional<std::size_t> start) {
        ir::Site site = writer.site(has_two ? "System.ArgumentException" : "System.IndexOutOfRangeException");
        site.only_with_checks = true;
        // An index counts on from the first dimension's lower bound.
        ir::Expr* origin = build.convert(ir::long_type(), build.lower_bound(writer.read(arguments[array]), 0));
        ir::Expr* offset = start ? build.binary(ir::Op::Subtract, number(*start), origin) : build.zero(ir::long_type());
        return writer.hold(writer.intrinsic(ir::Intrinsic::CheckedRange,
                                            writer.context.program.types.pointer_to(element),
                                            {build.member(writer.read(arguments[array]), 0),
                                             total_length(writer, arguments[array]), offset, writer.read(count)},
                                            site));
    };
    const bool has_start = arguments.size() == (has_two ? 5 : 3);
    const Value first = range(0, has_start ? std::optional<std::size_t>(1) : std::nullopt);
    if (!has_two) {
        return writer.hold(
            writer.intrinsic(ir::Intrinsic::ClearRange, ir::void_type(), {writer.read(first), writer.read(count)}));
    }
    const Value second = range(other, has_start || method.name == "CopyTo" ? std::optional(other + 1) : std::nullopt);
    return writer.hold(writer.intrinsic(ir::Intrinsic::MoveRange, ir::void_type(),
                                        {writer.read(second), writer.read(first), writer.read(count)}));
}

} // namespace cudafy::import
