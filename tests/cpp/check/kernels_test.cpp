// Runs the kernels of fixtures/check, whose comments say what check mode should make of them.
#include "builder/handwritten.h"
#include "emulator/emulator.h"
#include "platform/files.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <sstream>

namespace cudafy {
namespace {

struct Case {
    std::string file;
    std::string kernel;
    // Parts of the message, or the one result.
    std::vector<std::string> expected;
};

void PrintTo(const Case& test, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << test.kernel;
}

std::string path_of(const std::string& file) {
    return std::string(CUDAFY_SOURCE_DIR) + "/fixtures/check/" + file;
}

std::vector<Case> cases_in(const std::string& file) {
    std::vector<Case> cases;
    std::istringstream lines(platform::read_file(path_of(file)));
    // A helper's marks belong to the kernel after it.
    std::vector<std::string> pending;
    bool in_kernel = false;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        if (line.starts_with("// finds: ") || line.starts_with("// gives: ")) {
            std::istringstream parts(line.substr(line.find(':') + 1));
            for (std::string part; std::getline(parts >> std::ws, part, '|');)
                pending.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
        } else if (line.starts_with("KERNEL(")) {
            cases.push_back({file, line.substr(7, line.find(')') - 7), std::exchange(pending, {})});
            in_kernel = true;
        } else if (line.ends_with("// here")) {
            (in_kernel ? cases.back().expected : pending).push_back(fmt::format("at {}:{}", file, number));
        }
        in_kernel = in_kernel && line != "}";
    }
    return cases;
}

const Module& module_of(const std::string& file) {
    static std::map<std::string, Module> modules;
    if (!modules.contains(file)) {
        const HandWrittenRequest request{
            .bytes = platform::read_file(path_of(file)), .path = path_of(file), .compiler = {CompilerChoice::None}};
        modules[file] = build_hand_written(request).module;
    }
    return modules[file];
}

class Checked {
public:
    explicit Checked(const std::string& file) : module_(module_of(file)), device_(emulator::open_device(0)) {
        device_->set_mode(EmulatorMode::Check);
        program_ = device_->load(module_);
        in = device_->allocate(sizeof(Numbers));
        out = device_->allocate(sizeof(Numbers));
        Numbers numbers{};
        std::iota(numbers.begin(), numbers.end(), 0);
        device_->copy_to_device(in, numbers.data(), sizeof numbers, {});
    }

    // The finding, or nothing.
    std::string run(const std::string& name) {
        const FunctionInfo& function = *std::ranges::find(module_.manifest.functions, name, &FunctionInfo::name);
        alignas(16) const std::array arguments{in, out};
        const std::array<std::uint32_t, 2> offsets{0, 8};
        try {
            const std::unique_ptr<Kernel> kernel = program_->kernel(function, nullptr);
            const Launch launch{{2, 1, 1}, {64, 1, 1}, 256, nullptr, std::as_bytes(std::span(arguments)), offsets};
            while (const Wait wait = kernel->missing_code(launch))
                wait();
            kernel->launch(launch);
        } catch (const Error& error) {
            EXPECT_EQ(error.kind(), ErrorKind::Host) << error.what();
            return error.what();
        }
        return "";
    }

    int result() const { return *static_cast<const int*>(host_pointer(out)); }
    Device& device() { return *device_; }

    using Numbers = std::array<int, 128>;
    Address in = 0;
    Address out = 0;

private:
    const Module& module_;
    std::unique_ptr<Device> device_;
    std::unique_ptr<Program> program_;
};

bool has(const std::string& message, const std::string& part) {
    return message.find(part) != std::string::npos;
}

using Planted = testing::TestWithParam<Case>;
using Correct = testing::TestWithParam<Case>;

TEST_P(Planted, IsFoundTheSameWayEachTime) {
    const Case& test = GetParam();
    const std::string message = Checked(test.file).run(test.kernel);
    EXPECT_PRED2(has, message, "kernel '" + test.kernel + "'");
    ASSERT_GE(test.expected.size(), 2U);
    for (const std::string& part : test.expected)
        EXPECT_PRED2(has, message, part);
    EXPECT_EQ(Checked(test.file).run(test.kernel), message);
}

TEST_P(Correct, HasNoFinding) {
    Checked checked(GetParam().file);
    ASSERT_EQ(checked.run(GetParam().kernel), "");
    EXPECT_EQ(std::to_string(checked.result()), GetParam().expected.at(0));
}

std::string name_of(const testing::TestParamInfo<Case>& test) {
    return test.param.kernel;
}

INSTANTIATE_TEST_SUITE_P(Check, Planted, testing::ValuesIn(cases_in("planted.cu")), name_of);
INSTANTIATE_TEST_SUITE_P(Check, Correct, testing::ValuesIn(cases_in("correct.cu")), name_of);

TEST(CheckedMemory, APointerToAFreedArrayIsFoundEvenAfterAnotherIsAllocated) {
    Checked checked("correct.cu");
    checked.device().free(checked.in);
    checked.device().zero(checked.device().allocate(sizeof(Checked::Numbers)), sizeof(Checked::Numbers), nullptr);
    const std::string message = checked.run("barriers_in_helper");
    EXPECT_PRED2(has, message, "freed memory");
    EXPECT_PRED2(has, message, "array 'in' at index 0");
}

TEST(CheckedMemory, CopiesCarryWhatWasNotWritten) {
    Checked checked("correct.cu");
    checked.device().copy_on_device(checked.in + 70 * sizeof(int), checked.out, 3 * sizeof(int), nullptr);
    EXPECT_PRED2(has, checked.run("barriers_in_helper"), "array 'in' at index 70, which nothing wrote");
    checked.device().zero(checked.in + 70 * sizeof(int), 2 * sizeof(int), nullptr);
    EXPECT_PRED2(has, checked.run("barriers_in_helper"), "array 'in' at index 72, which nothing wrote");
    checked.device().copy_on_device(checked.in + 72 * sizeof(int), checked.in, sizeof(int), nullptr);
    EXPECT_EQ(checked.run("barriers_in_helper"), "");
}

TEST(CheckedMemory, WhatFastModeMayHaveWrittenCountsAsWritten) {
    Checked checked("planted.cu");
    EXPECT_PRED2(has, checked.run("add_to_unwritten"), "uninitialized");
    checked.device().set_mode(EmulatorMode::Fast);
    EXPECT_EQ(checked.run("add_to_unwritten"), "");
    checked.device().set_mode(EmulatorMode::Check);
    EXPECT_EQ(checked.run("add_to_unwritten"), "");
}

} // namespace
} // namespace cudafy
