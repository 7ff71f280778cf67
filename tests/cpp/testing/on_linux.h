// What tests do in the system's own way.
#pragma once

#include <cstdlib>
#include <functional>
#include <optional>
#include <string>

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE_LINUX(reason)

namespace cudafy::test_support {

inline void set_variable(const std::string& name, const std::optional<std::string>& value) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

using Child = pid_t;

// Runs the action in a copy of this process, which exits with 0 if it returns true.
inline Child start_child(const std::function<bool()>& action) {
    const Child child = fork();
    if (child == 0) {
        try {
            _exit(action() ? 0 : 1);
        } catch (...) {
            _exit(2);
        }
    }
    return child;
}

inline int wait_status(Child child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

} // namespace cudafy::test_support
