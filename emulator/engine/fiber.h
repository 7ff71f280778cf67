// Switching between stacks. Boost's own fiber class would unwind the frames that a failed thread abandons.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include <cstddef>

namespace cudafy::emulator {

// Where a paused computation goes on.
using Continuation = boost::context::detail::fcontext_t;

// Only the side that goes on learns where the other paused.
inline void note_pause(boost::context::detail::transfer_t from) {
    *static_cast<Continuation*>(from.data) = from.fctx;
}

// Prepares the stack to call `function`, which must never return.
template <void (*function)()>
Continuation start_fiber(std::byte* stack, std::size_t size) {
    return boost::context::detail::make_fcontext(stack + size, size, [](boost::context::detail::transfer_t from) {
        note_pause(from);
        function();
    });
}

// Pauses the caller in `*paused`, and goes on with `next`.
inline void switch_fiber(Continuation* paused, Continuation next) {
    note_pause(boost::context::detail::jump_fcontext(next, static_cast<void*>(paused)));
}

} // namespace cudafy::emulator
