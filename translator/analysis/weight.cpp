#include "analysis/weight.h"

namespace cudafy::ir {
namespace {

// An intrinsic may be a whole function of CUDA's maths library.
constexpr int intrinsic_weight = 12;
constexpr int max_light_weight = 560;

class Scales {
public:
    explicit Scales(int limit) : limit_(limit) {}

    void add(std::span<Block* const> blocks) {
        for (auto block = blocks.begin(); block != blocks.end() && fits(); ++block) {
            for (const Block* target : (*block)->exit.targets) {
                is_straight_ &= target->id > (*block)->id || target->id < blocks.front()->id;
            }
            for_each_tree(**block,
                          [&](const Expr* tree) { for_each_node(*tree, [&](const Expr& node) { add(node); }); });
        }
    }

    bool fits() const { return is_straight_ && weight <= limit_; }

    int weight = 0;

private:
    void add(const Expr& node) {
        const bool is_temporary = node.op == Op::Get && !node.variable->is_named && !node.variable->is_parameter;
        weight += is_temporary ? 0 : 1;
        weight += node.op == Op::Intrinsic && !node.does(Action::Locate) && !node.does(Action::Mark) &&
                          !node.is(Intrinsic::Fused)
                      ? intrinsic_weight
                      : 0;
        is_straight_ &= node.op != Op::Foreign && !node.does(Action::Barrier) && !node.does(Action::Exchange) &&
                        !node.does(Action::Fence) && !node.does(Action::Wait) &&
                        !(node.op == Op::Call && node.function->is_recursive);
        if (node.op == Op::Call) {
            add(node.function->blocks);
        }
    }

    int limit_;
    bool is_straight_ = true;
};

} // namespace

std::optional<int> straight_weight(std::span<Block* const> blocks, int limit) {
    Scales scales(limit);
    scales.add(blocks);
    return scales.fits() ? std::optional(scales.weight) : std::nullopt;
}

bool is_light(std::span<Block* const> blocks) {
    return straight_weight(blocks, max_light_weight).has_value();
}

} // namespace cudafy::ir
