// A device's modules, launches and graphs. A kernel's handle is its program's, then its index in the manifest.
#include "host/context.h"

#include "host/pinned.h"
#include "support/error.h"

#include <algorithm>
#include <cstring>

namespace cudafy::host {
namespace {

cudafy_program program_of(cudafy_kernel kernel) {
    return kernel >> 32;
}

std::uint32_t index_of(cudafy_kernel kernel) {
    return static_cast<std::uint32_t>(kernel);
}

// A copy of packed arguments that keeps their alignment.
class SavedArguments {
public:
    explicit SavedArguments(std::span<const std::byte> bytes)
        : storage_(bytes.size() / sizeof(std::max_align_t) + 1), size_(bytes.size()) {
        std::memcpy(storage_.data(), bytes.data(), size_);
    }
    std::span<const std::byte> bytes() const { return std::as_bytes(std::span(storage_)).first(size_); }

private:
    std::vector<std::max_align_t> storage_;
    std::size_t size_;
};

} // namespace

LoadedProgram& Context::program(cudafy_program id) {
    const auto found = programs_.find(id);
    if (found == programs_.end())
        fail(ErrorKind::Host, "The module was unloaded, or was loaded on another device.");
    return *found->second;
}

cudafy_program Context::load(const Module& module, bool with_code) {
    const Lock lock = enter();
    auto loaded = std::make_unique<LoadedProgram>(*device_, arrays_, module, with_code);
    return programs_.emplace(next_serial(), std::move(loaded)).first->first;
}

void Context::unload(cudafy_program id) {
    const Lock lock = enter();
    const bool may_have_faulted = program(id).is_watching();
    const auto entry = programs_.extract(id);
    if (!may_have_faulted)
        return;
    device_->synchronize(nullptr);
    if (auto message = entry.mapped()->take_fault(nullptr))
        faults_.push_back(std::move(*message));
}

cudafy_kernel Context::kernel(cudafy_program id, std::string_view name) {
    const Lock lock = enter();
    return id << 32 | program(id).find_kernel(name);
}

cudafy_kernel Context::kernel_at(cudafy_program id, std::uint32_t function) {
    const Lock lock = enter();
    program(id);
    return id << 32 | function;
}

ArrayId Context::variable(cudafy_program id, std::string_view name, const Type& element) {
    const Lock lock = enter();
    return program(id).variable(name, element);
}

void Context::check_launch(cudafy_kernel kernel, const cudafy_launch_shape& shape,
                           std::span<const cudafy_argument> arguments) {
    const Lock lock = enter();
    program(program_of(kernel)).check(index_of(kernel), shape, arguments);
    stream_for(shape.stream);
}

void Context::launch(cudafy_kernel kernel, const cudafy_launch_shape& shape,
                     std::span<const cudafy_argument> arguments) {
    const Lock lock = enter();
    LoadedProgram::Ready ready = program(program_of(kernel)).prepare(index_of(kernel), shape, arguments);
    Recording* recorded = recording();
    if (recorded == nullptr) {
        ready.launch.stream = stream_for(shape.stream);
        ready.code->launch(ready.launch);
        after_launch(kernel, ready.launch.stream);
        return;
    }

    for (const cudafy_argument& argument : arguments) {
        if (argument.type == nullptr)
            recorded->arrays.push_back(argument.array);
    }
    if (std::ranges::count(recorded->kernels, kernel) == 0)
        recorded->kernels.push_back(kernel);
    recorded->steps.emplace_back([this, kernel, ready, saved = SavedArguments(ready.launch.arguments)](Stream stream) {
        Launch launch = ready.launch;
        launch.arguments = saved.bytes();
        launch.stream = stream;
        ready.code->launch(launch);
        if (kind_ == DeviceKind::Emulator)
            after_launch(kernel, stream);
    });
}

void Context::after_launch(cudafy_kernel kernel, Stream stream) {
    LoadedProgram& loaded = program(program_of(kernel));
    loaded.watch(index_of(kernel), stream);
    if (kind_ != DeviceKind::Emulator)
        return;
    if (const auto message = loaded.take_fault(nullptr))
        throw Error(ErrorKind::Host, *message);
}

void Context::begin_graph() {
    const Lock lock = enter();
    if (recording_)
        fail(ErrorKind::Host, "The device is recording a graph already.");
    recording_ = std::make_unique<Recording>();
    recorder_ = std::this_thread::get_id();
}

void Context::check_alive(const Recording& recorded) const {
    if (!std::ranges::all_of(recorded.arrays, [&](ArrayId array) { return arrays_.find(array) != nullptr; }))
        fail(ErrorKind::Host, "The graph uses a device array that was freed.");
    if (!std::ranges::all_of(recorded.kernels, [&](cudafy_kernel k) { return programs_.contains(program_of(k)); }))
        fail(ErrorKind::Host, "The graph uses a module that was unloaded.");
    if (!std::ranges::all_of(recorded.pinned, [](auto use) { return check_pinned(use.pointer, 0, 0) == use.serial; }))
        fail(ErrorKind::Host, "The graph uses pinned host memory that was freed.");
}

cudafy_graph Context::end_graph(bool keep) {
    const Lock lock = enter();
    if (recording() == nullptr)
        fail(ErrorKind::Host, "This thread is not recording a graph.");
    Recording recorded = std::move(*recording_);
    recording_.reset();
    if (!keep)
        return 0;
    std::ranges::sort(recorded.arrays);
    recorded.arrays.erase(std::ranges::unique(recorded.arrays).begin(), recorded.arrays.end());
    check_alive(recorded);
    if (const std::optional<Stream> capture = device_->begin_capture()) {
        for (const auto& step : recorded.steps)
            step(*capture);
        recorded.graph = device_->end_capture(*capture);
        recorded.steps.clear();
    }
    return graphs_.emplace(next_serial(), std::move(recorded)).first->first;
}

void Context::launch_graph(cudafy_graph id, int stream) {
    const Lock lock = enter_unrecorded("The launch of a graph");
    const auto found = graphs_.find(id);
    if (found == graphs_.end())
        fail(ErrorKind::Host, "The graph was disposed, or belongs to another device.");
    const Recording& recorded = found->second;
    check_alive(recorded);
    const Stream queue = stream_for(stream);
    for (const auto& step : recorded.steps)
        step(queue);
    if (!recorded.graph)
        return;
    recorded.graph->launch(queue);
    for (const cudafy_kernel kernel : recorded.kernels)
        after_launch(kernel, queue);
}

void Context::free_graph(cudafy_graph id) {
    const Lock lock = enter();
    const auto entry = graphs_.extract(id);
    if (!entry)
        fail(ErrorKind::Host, "The graph was disposed, or belongs to another device.");
    device_->synchronize(nullptr);
}

} // namespace cudafy::host
