#include "optimise/recipes.h"

#include "analysis/independence.h"
#include "ir/flow.h"

namespace cudafy::passes {
namespace {

using namespace ir;
using Pair = std::array<std::uint32_t, 2>;

constexpr std::uint32_t usual_unrolling = 10000;
constexpr std::uint32_t most_lanes = 32;
constexpr std::uint32_t widest_access = 16;
// For each multiprocessor.
constexpr std::int64_t fewest_threads = 128;
constexpr std::int64_t filling_threads = 2048;

class Cook {
public:
    explicit Cook(const Function& variant)
        : kind_(variant.plan->kind), has_barriers_(has_barriers(variant)),
          reshapes_(kind_.facts.no_overlap && !must_keep_its_threads(variant)),
          counts_(has_node(variant, [](const Expr& node) { return node.does(Action::Atomic); })),
          has_checks_(has_node(variant, [](const Expr& node) { return node.site != nullptr; })) {
        for (const Block* block : variant.blocks) {
            has_checks_ |= block->exit.site != nullptr;
            has_loop_ |= goes_back(block);
        }
        for (const Variable* parameter : variant.parameters) {
            widest_ = std::max(
                widest_,
                parameter->is_array ? std::bit_floor(widest_access / std::max(parameter->type->element->size, 1U)) : 1);
        }
    }

    std::vector<Recipe> first() {
        if (reshapes_ && has_barriers_) {
            for (const Pair lanes : {Pair{1, 4}, {1, 8}, {2, 4}, {4, 4}, {1, 2}, {2, 2}, {4, 1}, {2, 1}}) {
                add({.lanes = lanes, .block = {1, 1}});
            }
        } else if (reshapes_) {
            add_counting();
            const bool is_starved = threads() < filling_threads * kind_.multiprocessors;
            is_starved ? add_spread() : void();
            extent(1) == 1 ? add_linear() : add_planar();
            add_spread();
        }
        add({});
        return recipes_;
    }

    std::vector<Recipe> nearby(const Recipe& best) {
        recipes_ = {best};
        const auto vary = [&](auto change) {
            Recipe recipe = best;
            change(recipe);
            add(recipe, recipe.unrolling);
        };
        for (const std::uint32_t unrolling : {0U, usual_unrolling / 4, usual_unrolling * 4}) {
            vary([&](Recipe& recipe) { recipe.unrolling = has_loop_ ? unrolling : best.unrolling; });
        }
        const bool is_planar = extent(1) > 1 || best.spreads;
        for (std::uint32_t axis = 0; best.reshapes() && axis < (is_planar ? 2 : 1); ++axis) {
            vary([&](Recipe& recipe) { recipe.lanes[axis] *= 2; });
        }
        for (const Pair block : is_planar ? std::vector<Pair>{{32, 4}, {16, 16}, {128, 2}, {8, 16}}
                                          : std::vector<Pair>{{64, 1}, {128, 1}, {512, 1}}) {
            vary([&](Recipe& recipe) { recipe.block = best.reshapes() ? block : best.block; });
        }
        return {recipes_.begin() + 1, recipes_.end()};
    }

private:
    std::int64_t extent(std::uint32_t axis) const {
        return kind_.inputs[grid_input + axis] * kind_.inputs[block_input + axis];
    }
    double threads() const { return static_cast<double>(extent(0)) * static_cast<double>(extent(1) * extent(2)); }

    void add_counting() {
        if (counts_) {
            const bool is_linear = extent(1) == 1;
            for (const std::uint32_t lanes : {4U, widest_, 1U}) {
                add({.lanes = {lanes, 1}, .block = is_linear ? Pair{256, 1} : Pair{32, 8}, .privatises = true});
            }
        }
    }

    void add_spread() {
        if (has_loop_ && extent(1) == 1) {
            for (const bool privatises : {counts_, false}) {
                for (const Pair lanes : {Pair{4, 1}, {1, 4}, {4, 4}, {1, 1}}) {
                    // Where rounds can fail, a block takes whole rows.
                    add({.lanes = lanes,
                         .block = has_checks_ ? Pair{256, 1} : Pair{32, 8},
                         .spreads = true,
                         .privatises = privatises});
                }
            }
        }
    }

    void add_linear() {
        const auto with = [&](std::uint32_t lanes, bool is_strided) {
            add({.lanes = {lanes, 1}, .is_strided = is_strided, .block = {has_loop_ ? 128U : 256U, 1}});
        };
        with(has_loop_ ? 1 : std::clamp(widest_, 2U, 4U), false);
        for (const std::uint32_t lanes : {widest_, 4U, 2U}) {
            with(lanes, false);
        }
        with(4, true);
        with(has_loop_ ? 2 : 1, has_loop_);
    }

    void add_planar() {
        for (const Pair lanes : {has_loop_ ? Pair{4, 4} : Pair{1, 4},
                                 {1, 8},
                                 {1, 4},
                                 {4, 1},
                                 {4, 4},
                                 {2, 4},
                                 has_loop_ ? Pair{4, 8} : Pair{4, 2},
                                 {1, 1}}) {
            add({.lanes = lanes, .block = {32, 8}});
        }
        for (const Pair lanes : {Pair{2, 4}, {4, 4}}) {
            add({.lanes = lanes, .is_strided = true, .block = {32, 8}});
        }
    }

    void add(Recipe recipe, std::uint32_t unrolling = usual_unrolling) {
        recipe.unrolling = has_loop_ ? unrolling : 0;
        for (std::uint32_t axis = 0; recipe.reshapes() && axis < 2; ++axis) {
            const auto own = static_cast<std::uint32_t>(kind_.inputs[block_input + axis]);
            if (has_barriers_ && own % recipe.lanes[axis] != 0) {
                return;
            }
            recipe.block[axis] = has_barriers_ ? own / recipe.lanes[axis] : recipe.block[axis];
        }
        // A block's depth stays, so its height gives way.
        const auto depth = static_cast<std::uint32_t>(kind_.inputs[block_input + 2]);
        recipe.block[1] = has_barriers_ || !recipe.reshapes() ? recipe.block[1] : std::max(recipe.block[1] / depth, 1U);
        const bool fills = recipe.lane_count() == 1 || recipe.spreads ||
                           threads() / recipe.lane_count() >= fewest_threads * kind_.multiprocessors;
        if (fills && recipe.lane_count() <= most_lanes && std::ranges::count(recipes_, recipe) == 0) {
            recipes_.push_back(recipe);
        }
    }

    const LaunchKind& kind_;
    const bool has_barriers_;
    const bool reshapes_;
    const bool counts_;
    bool has_checks_;
    bool has_loop_ = false;
    // The most neighbours that one access can hold.
    std::uint32_t widest_ = 1;
    std::vector<Recipe> recipes_;
};

} // namespace

std::vector<Recipe> first_recipes(const Function& variant) {
    return Cook(variant).first();
}

std::vector<Recipe> nearby_recipes(const Function& variant, const Recipe& best) {
    return Cook(variant).nearby(best);
}

} // namespace cudafy::passes
