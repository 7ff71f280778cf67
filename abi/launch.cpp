// The C functions for loading modules, launching kernels and replaying graphs.
#include "abi/device_bridge.h"
#include "abi/device_handle.h"
#include "abi/module_handle.h"

using namespace cudafy;
using namespace cudafy::abi;
using host::Context;

namespace {

cudafy_status load(cudafy_device* device, const cudafy_module* module, cudafy_program* program, bool with_code) {
    return with_device(device, [&](Context& context) {
        cudafy_program& result = required(program, "program");
        result = context.load(required(module, "module").module, with_code);
    });
}

std::span<const cudafy_argument> argument_list(const cudafy_argument* arguments, std::size_t count) {
    return {count == 0 ? nullptr : &required(arguments, "arguments"), count};
}

} // namespace

cudafy_status cudafy_program_load(cudafy_device* device, const cudafy_module* module, cudafy_program* program) {
    return load(device, module, program, true);
}

cudafy_status cudafy_program_declare(cudafy_device* device, const cudafy_module* module, cudafy_program* program) {
    return load(device, module, program, false);
}

cudafy_status cudafy_program_unload(cudafy_device* device, cudafy_program program) {
    return with_device(device, [&](Context& context) { context.unload(program); });
}

cudafy_status cudafy_program_kernel(cudafy_device* device, cudafy_program program, const char* name,
                                    cudafy_kernel* kernel) {
    return with_device(device, [&](Context& context) {
        required(kernel, "kernel") = context.kernel(program, &required(name, "name"));
    });
}

cudafy_status cudafy_program_variable(cudafy_device* device, cudafy_program program, const char* name,
                                      const cudafy_type* element, cudafy_array* array, int32_t* length) {
    return with_device(device, [&](Context& context) {
        const cudafy_array found = context.variable(program, &required(name, "name"), required(element, "element"));
        required(array, "array") = found;
        required(length, "length") = found == 0 ? 0 : context.describe(found).lengths[0];
    });
}

cudafy_status cudafy_launch(cudafy_device* device, cudafy_kernel kernel, const cudafy_launch_shape* shape,
                            const cudafy_argument* arguments, size_t count) {
    return with_device(device, [&](Context& context) {
        context.launch(kernel, required(shape, "shape"), argument_list(arguments, count));
    });
}

cudafy_status cudafy_launch_check(cudafy_device* device, cudafy_kernel kernel, const cudafy_launch_shape* shape,
                                  const cudafy_argument* arguments, size_t count) {
    return with_device(device, [&](Context& context) {
        context.check_launch(kernel, required(shape, "shape"), argument_list(arguments, count));
    });
}

cudafy_status cudafy_bridge_reach(cudafy_device* device, cudafy_kernel kernel, const cudafy_launch_shape* shape,
                                  const cudafy_argument* arguments, size_t count, int64_t* results) {
    return with_device(device, [&](Context& context) {
        std::ranges::copy(context.reach(kernel, required(shape, "shape"), argument_list(arguments, count)), results);
    });
}

cudafy_status cudafy_graph_begin(cudafy_device* device) {
    return with_device(device, [](Context& context) { context.begin_graph(); });
}

cudafy_status cudafy_graph_end(cudafy_device* device, cudafy_graph* graph) {
    return with_device(device, [&](Context& context) {
        const cudafy_graph made = context.end_graph(graph != nullptr);
        if (graph != nullptr)
            *graph = made;
    });
}

cudafy_status cudafy_graph_launch(cudafy_device* device, cudafy_graph graph, int32_t stream) {
    return with_device(device, [&](Context& context) { context.launch_graph(graph, stream); });
}

cudafy_status cudafy_graph_free(cudafy_device* device, cudafy_graph graph) {
    return with_device(device, [&](Context& context) { context.free_graph(graph); });
}
