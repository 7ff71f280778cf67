// A module with units on either device, used through the C interface.
#pragma once

#include "../testing/toolkit.h"
#include "../testing/unit_module.h"
#include "abi/module_handle.h"
#include "cudafy/cudafy.h"
#include "mock_driver/mock.h"

namespace cudafy::test_support {

using Ints = std::vector<int>;

inline void ok(cudafy_status status) {
    if (status != CUDAFY_OK)
        throw Error(ErrorKind::Host, cudafy_last_error());
}

class Loaded : public FakeToolkit {
protected:
    Loaded() {
        mock::state() = {};
        set("CUDAFY_VARIANT", "");
    }

    ~Loaded() override {
        cudafy_device_free(device_);
        EXPECT_EQ(mock::state().live_objects, 0);
    }

    // On a new device.
    void load(cudafy_device_kind kind, const Module& module) {
        cudafy_device_free(std::exchange(device_, nullptr));
        ok(cudafy_device_open_exactly(kind, 0, &device_));
        const cudafy_module handle{module};
        ok(cudafy_program_load(device_, &handle, &program_));
    }

    static cudafy_shape ints(int length) { return {cudafy_primitive(CUDAFY_INT32), 1, {length}}; }

    cudafy_array upload(const Ints& values) {
        const cudafy_shape shape = ints(static_cast<int>(values.size()));
        cudafy_array made = 0;
        ok(cudafy_array_allocate(device_, &shape, &made));
        write_to(made, values);
        return made;
    }

    void write_to(cudafy_array to, const Ints& values, int offset = 0, int stream = CUDAFY_BLOCKING) {
        ok(cudafy_copy_to_device(device_, to, offset, values.data(), std::ssize(values), stream));
    }

    Ints download(cudafy_array from, int length) {
        Ints values(length);
        ok(cudafy_copy_from_device(device_, from, 0, values.data(), length, CUDAFY_BLOCKING));
        return values;
    }

    cudafy_array view(cudafy_array whole, int offset, int length) {
        const cudafy_shape shape = ints(length);
        cudafy_array made = 0;
        ok(cudafy_array_view(device_, whole, offset, &shape, &made));
        return made;
    }

    cudafy_array variable(const char* name) {
        cudafy_array found = 0;
        std::int32_t length = 0;
        ok(cudafy_program_variable(device_, program_, name, cudafy_primitive(CUDAFY_INT32), &found, &length));
        return found;
    }

    void launch(const char* name, const std::vector<cudafy_argument>& arguments, const cudafy_launch_shape& shape) {
        cudafy_kernel kernel = 0;
        ok(cudafy_program_kernel(device_, program_, name, &kernel));
        ok(cudafy_launch(device_, kernel, &shape, arguments.data(), arguments.size()));
    }

    void launch(const char* name, cudafy_array in, cudafy_array out, int blocks = 1, int threads = 1, int stream = 0) {
        launch(name, {{.array = in}, {.array = out}}, {{blocks, 1, 1}, {threads, 1, 1}, 0, stream});
    }

    cudafy_graph record(const std::function<void()>& steps) {
        cudafy_graph graph = 0;
        ok(cudafy_graph_begin(device_));
        steps();
        ok(cudafy_graph_end(device_, &graph));
        return graph;
    }

    cudafy_device* device_ = nullptr;
    cudafy_program program_ = 0;
};

} // namespace cudafy::test_support
