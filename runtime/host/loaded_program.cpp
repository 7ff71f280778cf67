#include "host/loaded_program.h"

#include "module/kernel_names.h"
#include "support/error.h"
#include "support/unicode.h"
#include "variants/inputs.h"

#include <algorithm>

namespace cudafy::host {
namespace {

constexpr std::size_t most_names_listed = 20;

template <typename Item, typename Describe>
std::string listed(const std::vector<const Item*>& items, Describe describe) {
    std::string text;
    for (std::size_t index = 0; index < std::min(items.size(), most_names_listed); ++index)
        text += (index == 0 ? "" : "; ") + describe(*items[index]);
    if (items.size() > most_names_listed)
        text += fmt::format("; and {} more", items.size() - most_names_listed);
    return text.empty() ? "none" : text;
}

template <typename Item, typename Test>
std::vector<const Item*> those(const std::vector<Item>& items, Test test) {
    std::vector<const Item*> found;
    for (const Item& item : items) {
        if (test(item))
            found.push_back(&item);
    }
    return found;
}

void check_extent(const FunctionInfo& function, const char* what, const std::int32_t (&sizes)[3], int least,
                  const std::array<int, 3>& limits) {
    for (std::size_t axis = 0; axis < limits.size(); ++axis) {
        if (sizes[axis] < least || sizes[axis] > limits[axis]) {
            fail(ErrorKind::Host, "The {} size of kernel '{}' is ({}, {}, {}), but its {} must be from {} to {}.", what,
                 function.name, sizes[0], sizes[1], sizes[2], "xyz"[axis], least, limits[axis]);
        }
    }
}

Extent extent(const std::int32_t (&sizes)[3]) {
    return std::bit_cast<Extent>(std::to_array(sizes));
}

} // namespace

LoadedProgram::LoadedProgram(Device& device, ArrayTable& arrays, Module module, bool with_code)
    : device_(device), properties_(device.properties()), arrays_(arrays), module_(std::move(module)),
      code_(with_code ? device.load(module_) : nullptr), entries_(module_.manifest.functions.size()),
      valueless_(those(module_.manifest.variables, std::mem_fn(&VariableInfo::needs_live_value))) {}

LoadedProgram::~LoadedProgram() {
    for (const auto& [key, array] : variable_arrays_)
        arrays_.remove(array);
    for (const auto& [info, memory] : declared_memory_)
        device_.free(memory.address);
}

std::uint32_t LoadedProgram::find_kernel(std::string_view name) const {
    const std::array manifests{&module_.manifest};
    std::vector<const FunctionInfo*> found;
    for (const KernelPlace& place : kernels_named(manifests, name))
        found.push_back(&module_.manifest.functions[place.function]);
    if (found.empty())
        throw Error(ErrorKind::Host, why_no_kernel(manifests, name, fmt::format("module '{}'", module_.name)));
    // There are no arguments to choose by, so among namesakes only a kernel's own key singles it out.
    if (std::ranges::count(found, name, &FunctionInfo::name) == 1)
        std::erase_if(found, [&](const FunctionInfo* function) { return function->name != name; });
    if (found.size() > 1)
        fail(ErrorKind::Host, "'{}' is ambiguous. Launch one of: {}.", name, listed(found, describe_function));
    return static_cast<std::uint32_t>(found.front() - module_.manifest.functions.data());
}

const VariableInfo* LoadedProgram::find_variable(std::string_view name) const {
    const std::vector<VariableInfo>& variables = module_.manifest.variables;
    auto found = those(variables, [&](const VariableInfo& v) { return v.name == name; });
    if (found.empty())
        found = those(variables, [&](const VariableInfo& v) { return v.field_name == name; });
    if (found.size() > 1) {
        fail(ErrorKind::Host, "Variable '{}' is ambiguous. Name one of: {}.", name,
             listed(found, [](const VariableInfo& v) { return v.name; }));
    }
    return found.empty() ? nullptr : found.front();
}

std::optional<Variable> LoadedProgram::variable_in_code(std::string_view name) const {
    const VariableInfo* info = find_variable(name);
    const std::string symbol = info != nullptr ? info->symbol : std::string(name);
    return code_ && !symbol.empty() ? code_->variable(symbol) : std::nullopt;
}

Variable LoadedProgram::declared_memory(const VariableInfo& info) {
    if (!declared_memory_.contains(&info)) {
        const std::size_t size = declared_size(info);
        const Variable memory{device_.allocate(std::max<std::size_t>(size, 1)), size};
        declared_memory_.emplace(&info, memory);
        device_.zero(memory.address, size, nullptr);
    }
    return declared_memory_.at(&info);
}

ArrayId LoadedProgram::variable(std::string_view name, const Type& element, std::optional<Variable> in_code) {
    const VariableInfo* info = find_variable(name);
    std::erase(valueless_, info);
    if (info != nullptr) {
        const DeviceTypes types{module_.manifest, module_.kind == ModuleKind::Translated};
        // For PTX, the manifest knows the size of the whole variable at most.
        const auto difference =
            info->type.kind == ValueKind::Opaque ? std::nullopt : mismatch(element, info->type, types);
        if (difference) {
            fail(ErrorKind::Host, "Variable '{}' holds {}, not {}{}{}.", name, info->type.name, element.name,
                 difference->empty() ? "" : ": ", *difference);
        }
        if (info->symbol.empty())
            return 0;
    }
    const std::optional<Variable> memory = !code_ && info != nullptr ? declared_memory(*info) : in_code;
    // A compiler may drop a variable that no code uses.
    if (!memory && info != nullptr)
        return 0;
    if (!memory)
        fail(ErrorKind::Host, "Module '{}' has no variable '{}'.", module_.name, name);
    if (element.size == 0 || memory->size % element.size != 0)
        fail(ErrorKind::Host, "Variable '{}' has {} bytes, so it does not hold {}.", name, memory->size, element.name);

    const std::pair key{memory->address, &element};
    if (!variable_arrays_.contains(key)) {
        auto length = static_cast<std::int32_t>(memory->size / element.size);
        // C has no empty arrays, so the code may hold one element more than .NET does.
        if (info != nullptr && std::ranges::count(info->lengths, 0) > 0)
            length = 0;
        Array array = Array::shaped({&element, 1, {length}}, Ownership::Variable);
        array.address = memory->address;
        array.program = id_;
        variable_arrays_.emplace(key, arrays_.add(array));
    }
    return variable_arrays_.at(key);
}

void LoadedProgram::spread(const Bytes& written, Stream stream) {
    if (code_)
        code_->spread(written.address, written.size, stream);
}

LoadedProgram::Entry& LoadedProgram::entry(std::uint32_t kernel) {
    if (kernel < entries_.size() && entries_[kernel])
        return *entries_[kernel];
    if (kernel >= entries_.size() || !module_.manifest.functions[kernel].is_kernel)
        fail(ErrorKind::Host, "The handle names no kernel of module '{}'.", module_.name);
    const FunctionInfo& function = module_.manifest.functions[kernel];
    const DeviceTypes types{module_.manifest, module_.kind == ModuleKind::Translated && function.dummy == Dummy::No};
    entries_[kernel] = std::make_unique<Entry>(
        Signature(function, types),
        code_ ? std::make_unique<variants::Chooser>(module_, function, *code_, device_) : nullptr);
    return *entries_[kernel];
}

void LoadedProgram::check_shape(const FunctionInfo& function, const cudafy_launch_shape& shape) const {
    check_extent(function, "grid", shape.grid, 0, properties_.max_grid_size);
    check_extent(function, "block", shape.block, 1, properties_.max_block_size);
    const int threads = shape.block[0] * shape.block[1] * shape.block[2];
    if (threads > properties_.max_threads_per_block) {
        fail(ErrorKind::Host, "A block of kernel '{}' has {} threads, but the device's limit is {}.", function.name,
             threads, properties_.max_threads_per_block);
    }
}

void LoadedProgram::check_room(const FunctionInfo& function, const cudafy_launch_shape& shape,
                               const Kernel* code) const {
    const int threads = shape.block[0] * shape.block[1] * shape.block[2];
    const std::uint32_t most = code != nullptr ? code->max_threads_per_block() : 0;
    if (most != 0 && static_cast<std::uint32_t>(threads) > most) {
        fail(ErrorKind::Host,
             "A block of kernel '{}' has {} threads, but its registers or launch bounds limit it to {}.", function.name,
             threads, most);
    }
    if (shape.shared_bytes == 0)
        return;
    const std::int64_t room =
        std::int64_t{properties_.max_shared_memory_per_block} - (code != nullptr ? code->static_shared_bytes() : 0);
    if (shape.shared_bytes < 0 || shape.shared_bytes > room) {
        fail(ErrorKind::Host, "Kernel '{}' was given {} bytes of dynamic shared memory, but can have from 0 to {}.",
             function.name, shape.shared_bytes, room);
    }
}

Launch LoadedProgram::pack(std::uint32_t kernel, const cudafy_launch_shape& shape,
                           std::span<const cudafy_argument> arguments) {
    Signature& signature = entry(kernel).signature;
    signature.pack(arguments, arrays_);
    check_shape(module_.manifest.functions[kernel], shape);
    return {.grid = extent(shape.grid),
            .block = extent(shape.block),
            .shared_bytes = static_cast<std::uint32_t>(shape.shared_bytes),
            .arguments = signature.bytes(),
            .offsets = signature.offsets()};
}

void LoadedProgram::check(std::uint32_t kernel, const cudafy_launch_shape& shape,
                          std::span<const cudafy_argument> arguments) {
    pack(kernel, shape, arguments);
    check_room(module_.manifest.functions[kernel], shape, nullptr);
}

std::vector<std::int64_t> LoadedProgram::reach(std::uint32_t kernel, const cudafy_launch_shape& shape,
                                               std::span<const cudafy_argument> arguments) {
    const Launch launch = pack(kernel, shape, arguments);
    const FunctionInfo& function = module_.manifest.functions[kernel];
    std::array<std::int64_t, most_inputs> inputs{};
    variants::read_inputs(function, launch, [&](std::size_t input, std::int64_t value) { inputs[input] = value; });
    std::vector<std::int64_t> results;
    work_out(function.reach, inputs, results);
    return results;
}

LoadedProgram::Ready LoadedProgram::prepare(std::uint32_t kernel, const cudafy_launch_shape& shape,
                                            std::span<const cudafy_argument> arguments, variants::Policy policy,
                                            bool is_recorded) {
    Entry& found = entry(kernel);
    const FunctionInfo& function = module_.manifest.functions[kernel];
    if (!code_)
        fail(ErrorKind::Host, "Kernel '{}' cannot run: its module was loaded without code.", function.name);
    for (const VariableInfo* variable : valueless_) {
        if (std::ranges::count(variable->kernels, kernel) > 0) {
            fail(ErrorKind::Host,
                 "Kernel '{}' reads '{}', whose value only .NET can compute. Copy it to that variable first.",
                 function.name, variable->name);
        }
    }
    Ready ready{.launch = pack(kernel, shape, arguments), .written_variables = found.signature.written_variables()};
    auto [form, wait] = found.chooser->choose(policy, found.signature.facts(), ready.launch, is_recorded);
    ready.form = form;
    if (wait) {
        ready.wait = std::move(wait);
        return ready;
    }
    ready.code = found.chooser->forms.code(form);
    // A variant has been found to have room.
    check_room(function, shape, form == 0 ? ready.code : nullptr);
    ready.wait = ready.code->missing_code(ready.launch);
    return ready;
}

Fault LoadedProgram::describe(const FaultRecord& record, std::span<const std::uint32_t> launched) {
    return describe_fault(record, module_, id(), launched, [&](Address address, std::int64_t length) {
        std::u16string text(arrays_.holds(address, length * sizeof(char16_t)) ? length : 0, 0);
        if (!text.empty())
            device_.copy_from_device(text.data(), address, text.size() * sizeof(char16_t), {});
        return to_utf8(text);
    });
}

std::optional<Fault> LoadedProgram::fault_of(std::uint32_t kernel, Kernel* code) {
    const std::optional<FaultRecord> record = code_->take_fault({&code, 1});
    return record ? std::optional(describe(*record, {&kernel, 1})) : std::nullopt;
}

void LoadedProgram::watch(std::uint32_t kernel, variants::Form form, Stream stream) {
    const Watched launch{kernel, &code(kernel, form), stream};
    if ((entries_[kernel]->chooser->forms.can_fault(form) || launch.code->needs_watching()) &&
        std::ranges::find(watched_, launch) == watched_.end())
        watched_.push_back(launch);
}

std::optional<Fault> LoadedProgram::take_fault(Stream stream, bool ends_watch) {
    const auto has_finished = [&](const Watched& launch) { return stream == nullptr || launch.stream == stream; };
    if (std::ranges::none_of(watched_, has_finished))
        return std::nullopt;
    std::vector<Kernel*> code(watched_.size());
    std::ranges::transform(watched_, code.begin(), &Watched::code);
    const std::optional<FaultRecord> record = code_->take_fault(code);
    std::vector<std::uint32_t> launched;
    for (const Watched& launch : watched_) {
        if (record && std::ranges::count(launched, launch.kernel) == 0)
            launched.push_back(launch.kernel);
    }
    if (ends_watch)
        std::erase_if(watched_, has_finished);
    return record ? std::optional(describe(*record, launched)) : std::nullopt;
}

} // namespace cudafy::host
