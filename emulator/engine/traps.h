// Catches the processor's faults while a kernel runs, so that a wild pointer does not end the process.
// Faults elsewhere go to the handlers that were there before, such as .NET's.
#pragma once

#include "contract/native_abi.h"

#include <pthread.h>

namespace cudafy::emulator {

// While one exists, a fault on its thread calls `on_trap`, which must leave by switching fibers.
class TrapScope {
public:
    using Handler = void (*)(BuiltinSite cause, const void* address);
    // It may return, and then the thread goes on at that instruction.
    using InterruptHandler = void (*)(const void* instruction);

    struct Handlers {
        Handler on_trap;
        InterruptHandler on_interrupt;
    };

    explicit TrapScope(const Handlers& handlers);
    ~TrapScope();
    TrapScope(const TrapScope&) = delete;
    TrapScope& operator=(const TrapScope&) = delete;
};

// Does nothing to a thread that has no TrapScope.
void interrupt_thread(pthread_t thread);

} // namespace cudafy::emulator
