#include "variants/compiles.h"

#include <exception>

namespace cudafy::variants {

void Compiles::run(Lock& lock, const Wait& compile) {
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
        compile();
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    --running_;
    ended_.notify_all();
    if (failure)
        std::rethrow_exception(failure);
}

void Compiles::wait_for_all(Lock& lock) {
    ended_.wait(lock, [&] { return running_ == 0; });
}

} // namespace cudafy::variants
