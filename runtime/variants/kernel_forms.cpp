#include "variants/kernel_forms.h"

#include "builder/compile.h"
#include "builder/version.h"
#include "module/source.h"
#include "module/units.h"
#include "pipeline/specialise.h"
#include "platform/paths.h"
#include "variants/descriptions.h"
#include "variants/inputs.h"

namespace cudafy::variants {
namespace {

// Among a variant's results.
constexpr std::size_t first_shape_result = 1;
constexpr std::size_t first_argument_result = 7;

} // namespace

KernelForms::KernelForms(const Module& of_module, const FunctionInfo& of_function, Program& program,
                         const DeviceProperties& on_device)
    : module(of_module), function(of_function), device(on_device), program_(program),
      inputs_(first_argument_input + function.integers.size()),
      explains_(platform::environment_variable("CUDAFY_EXPLAIN").value_or("0") != "0"),
      forms_(1 + function.variants.size()) {}

bool KernelForms::look_at(const Launch& launch, LaunchFacts facts) {
    InputSet changed = 0;
    read_inputs(function, launch, [&](std::size_t input, std::int64_t value) {
        changed |= InputSet{std::exchange(inputs_[input], value) != value} << input;
    });
    for (auto entry = forms_.begin(); changed != 0 && entry != forms_.end(); ++entry)
        entry->changed_inputs |= changed;
    const bool differs = changed != 0 || facts != facts_ || launch.shared_bytes != launch_.shared_bytes;
    launch_ = launch;
    facts_ = facts;
    return differs;
}

LaunchKind KernelForms::kind() const {
    InputSet known = 0;
    for (std::size_t input = 0; input < inputs_.size(); ++input)
        known |= InputSet{inputs_[input] != unknown_number} << input;
    return {facts_, inputs_, known, has_checks(module, device.kind),
            static_cast<std::uint32_t>(device.multiprocessors)};
}

bool KernelForms::is_of(const LaunchKind& kind) const {
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
        if ((kind.known >> input & 1) != 0 && kind.inputs[input] != inputs_[input])
            return false;
    }
    return kind.facts == facts_;
}

const VariantInfo* KernelForms::variant(Form form) {
    return form == 0                          ? nullptr
           : form <= function.variants.size() ? &function.variants[form - 1]
                                              : forms_[form].loaded.get()->own.get();
}

bool KernelForms::holds_for(const VariantInfo& variant, Entry& entry) {
    if ((variant.facts.no_overlap && !facts_.no_overlap) || (variant.facts.aligned && !facts_.aligned))
        return false;
    if (entry.results.empty())
        entry.used_inputs = inputs_of(variant.formulas);
    if ((std::exchange(entry.changed_inputs, 0) & entry.used_inputs) != 0 || entry.results.empty())
        work_out(variant.formulas, inputs_, entry.results);
    return entry.results.empty() || holds(entry.results.front());
}

// A variant may need more registers or shared memory than the plain form, which must not make a launch fail.
bool KernelForms::suits(Form form) {
    const Kernel* kernel = code(form);
    if (form == 0 || kernel == nullptr || !holds_for(*variant(form), forms_[form]))
        return form == 0;
    const std::vector<std::int64_t>& results = forms_[form].results;
    const std::span block = std::span(results).subspan(std::min(results.size(), first_shape_result + block_input));
    const double threads = block.empty() ? volume(launch_.block) : static_cast<double>(block[0] * block[1] * block[2]);
    return (kernel->max_threads_per_block() == 0 || threads <= kernel->max_threads_per_block()) &&
           (launch_.shared_bytes == 0 ||
            std::int64_t{launch_.shared_bytes} + kernel->static_shared_bytes() <= device.max_shared_memory_per_block);
}

Form KernelForms::choose_built(Policy policy) {
    auto form = static_cast<Form>(function.variants.size());
    while (form != 0 && !(allows(policy, *variant(form), launch_, device) &&
                          (is_loaded(form) ? suits(form) : holds_for(*variant(form), forms_[form]))))
        --form;
    if (explains_ && is_loaded(form))
        explain(form, [&] { return why_built(form); });
    return form;
}

std::string KernelForms::why_built(Form form) {
    if (form == function.variants.size())
        return "it is the best that was built";
    const VariantInfo& next = function.variants[form];
    return next.facts.no_overlap && !facts_.no_overlap ? "an array that it writes may overlap another"
           : next.facts.aligned && !facts_.aligned     ? "an array does not start at a multiple of 16 bytes"
           : !holds_for(next, forms_[form + 1])
               ? fmt::format("the guard of {} does not hold for these sizes", next.symbol)
               : fmt::format("{} is not for this device, launch or setting", next.symbol);
}

void KernelForms::adapt(Form form, Launch& launch) {
    Entry& entry = forms_[form];
    if (entry.results.size() < first_argument_result)
        return;
    for (std::size_t axis = 0; axis < launch.grid.size(); ++axis) {
        launch.grid[axis] = static_cast<std::uint32_t>(entry.results[first_shape_result + grid_input + axis]);
        launch.block[axis] = static_cast<std::uint32_t>(entry.results[first_shape_result + block_input + axis]);
    }
    const std::span more = std::span(entry.results).subspan(first_argument_result);
    const std::size_t start = (launch.arguments.size() + 3) / 4 * 4;
    const std::size_t size = start + 4 * more.size();
    entry.arguments.resize(size / sizeof(std::max_align_t) + 1);
    const std::span bytes = std::as_writable_bytes(std::span(entry.arguments)).first(size);
    std::ranges::copy(launch.arguments, bytes.begin());
    entry.offsets.resize(launch.offsets.size() + more.size());
    std::ranges::copy(launch.offsets, entry.offsets.begin());
    for (std::size_t index = 0; index < more.size(); ++index) {
        const auto value = static_cast<std::int32_t>(more[index]);
        std::memcpy(
            &bytes[entry.offsets[launch.offsets.size() + index] = static_cast<std::uint32_t>(start + 4 * index)],
            &value, sizeof value);
    }
    launch.arguments = bytes;
    launch.offsets = entry.offsets;
}

KernelForms::Loaded KernelForms::load_now(const VariantInfo* variant) const {
    return {.code = program_.kernel(function, variant),
            .can_fault = !active_sites(module, function, variant, device.kind).empty()};
}

Wait KernelForms::load(Form form) {
    Entry& entry = forms_[form];
    return entry.make ? entry.loaded.request(entry.make)
                      : entry.loaded.request([this, built = variant(form)] { return load_now(built); });
}

bool KernelForms::can_specialise() const {
    return !function.stored.empty() && module.translator == translator_version() && !module.options.debug &&
           program_.can_add_variants(function) && (device.kind == DeviceKind::Emulator || why_no_compiler({}).empty());
}

Form KernelForms::add(const LaunchKind& kind, const Recipe& recipe, std::shared_ptr<void> place) {
    Entry& entry = forms_.emplace_back();
    entry.description = describe(recipe, kind, function);
    entry.make = [this, kind, recipe]() -> Loaded {
        try {
            std::optional<VariantInfo> made = specialise(function, kind, recipe);
            const auto own = made ? std::make_shared<const VariantInfo>(std::move(*made)) : nullptr;
            Loaded loaded = own ? load_now(own.get()) : Loaded();
            loaded.own = own;
            return loaded;
        } catch (const std::exception& error) {
            // The built code still runs.
            if (explains_)
                fmt::print(stderr, "cudafy: a variant of kernel '{}' could not be made: {}\n", function.name,
                           error.what());
            return {};
        }
    };
    if (place)
        entry.loaded.request(entry.make, std::launch::async, std::move(place));
    return static_cast<Form>(forms_.size() - 1);
}

void KernelForms::explain(Form form, const std::function<std::string()>& reason) {
    if (!explains_)
        return;
    Entry& entry = forms_[form];
    const std::string text = fmt::format("cudafy: kernel '{}' runs {}{}, since {}. {}\n", function.name,
                                         symbol_of(function, variant(form)), entry.description, reason(),
                                         describe_checks(active_sites(module, function, variant(form), device.kind)));
    if (explained_.insert(text).second)
        std::fputs(text.c_str(), stderr);
}

} // namespace cudafy::variants
