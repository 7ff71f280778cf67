// A test's own folder and environment variables, and ways to look at errors.
#pragma once

#include "platform/files.h"
#include "platform/paths.h"
#include "support/error.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <map>

#ifdef _WIN32
#include "on_windows.h"
#else
#include "on_linux.h"
#endif

namespace cudafy::test_support {

// Starts with an empty cache, and puts every variable back afterwards.
class Sandbox : public ::testing::Test {
protected:
    Sandbox() {
        set("CUDAFY_CACHE_DIR", path("cache"));
        for (const char* name : {"CUDAFY_COMPILER", "CUDAFY_CACHE_LIMIT"})
            set(name, "");
    }

    ~Sandbox() override {
        for (const auto& [name, value] : saved_)
            set_variable(name, value);
    }

    void set(const std::string& name, const std::string& value) {
        saved_.try_emplace(name, platform::environment_variable(name.c_str()));
        set_variable(name, value);
    }

    std::string path(std::string_view name) const { return folder_.file(name); }

    std::string write(std::string_view name, std::string_view text) const {
        platform::create_folder(platform::parent_folder(path(name)));
        platform::write_file_atomically(path(name), text);
        return path(name);
    }

    std::string write_script(std::string_view name, std::string_view body) const {
        std::filesystem::permissions(write(name, fmt::format("#!/bin/sh\n{}\n", body)),
                                     std::filesystem::perms::owner_all);
        return path(name);
    }

    // Not even root can write below a plain file.
    std::string unwritable(std::string_view name) const { return platform::join_path(write("plain", ""), name); }

private:
    platform::TemporaryFolder folder_;
    std::map<std::string, std::optional<std::string>> saved_;
};

inline ::testing::AssertionResult contains(std::string_view text, std::string_view part) {
    if (text.find(part) != std::string_view::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "'" << part << "' is not in: " << text.substr(0, 2000);
}

// The message of the Error that the action throws.
inline std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

} // namespace cudafy::test_support
