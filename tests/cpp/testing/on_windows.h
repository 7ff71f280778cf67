// What tests do in the system's own way.
#pragma once

#include <boost/nowide/convert.hpp>

#include <cstdlib>
#include <functional>
#include <future>
#include <optional>

#define REQUIRE_LINUX(reason) GTEST_SKIP() << (reason)

namespace cudafy::test_support {

inline void set_variable(const std::string& name, const std::optional<std::string>& value) {
    _wputenv_s(boost::nowide::widen(name).c_str(), boost::nowide::widen(value.value_or("")).c_str());
}

// A process cannot be copied, so it is a thread.
using Child = std::shared_future<bool>;

inline Child start_child(const std::function<bool()>& action) {
    return std::async(std::launch::async, action);
}

inline int wait_status(const Child& child) {
    return child.get() ? 0 : 1;
}

} // namespace cudafy::test_support
