#include "optimise/jam.h"

#include "ir/effects.h"
#include "optimise/divergence.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// A lane that has ended holds stray values, which it may compute with but must not follow or divide by.
bool is_harmless(const Statement& statement) {
    bool harmless = statement.assigns() && effects_of(statement) == effect::none;
    for_each_node(*statement.value, [&](const Expr& node) {
        const bool divides = node.type->is_integer() && (node.op == Op::Divide || node.op == Op::Remainder);
        harmless &= node.op != Op::Call && !(divides && !node.operands[1]->is_constant());
    });
    return harmless;
}

class Jam {
public:
    Jam(Editor& editor, const Function& source, const Lanes& lanes)
        : editor_(editor), source_(source), lanes_(lanes), across_(lanes.work[0].size()),
          count_(across_ * lanes.work[1].size()),
          divergence_(source, (across_ > 1 ? 1 : 0) | (count_ > across_ ? 2 : 0)), copies_(source.blocks.size()) {}

    Block* write() {
        if (!divergence_.is_possible()) {
            return nullptr;
        }
        entry_ = editor_.new_block();
        finish_ = editor_.new_block();
        alive_ = editor_.assign(entry_, "lanes", bits(lanes_like(0, 0)));
        for (const Block* block : source_.blocks) {
            copies_[block->id] = editor_.new_block();
        }
        entry_->exit = jump_to(copies_[0]);
        for (const Block* block : source_.blocks) {
            if (divergence_.is_run_together(block)) {
                write_together(block);
            }
        }
        return entry_;
    }

private:
    using Lane = std::size_t;

    // The first of the lanes that agree with this one along the axes.
    Lane first_like(Lane lane, Axes axes) const {
        return ((axes & 1) != 0 ? lane % across_ : 0) + ((axes & 2) != 0 ? lane - lane % across_ : 0);
    }

    std::uint32_t lanes_like(Lane lane, Axes axes) const {
        std::uint32_t set = 0;
        for (Lane other = 0; other < count_; ++other) {
            set |= first_like(other, axes) == first_like(lane, axes) ? 1U << other : 0;
        }
        return set;
    }

    Expr* bits(std::uint32_t set) { return editor_.constant(integer_type(4, false), set); }
    Expr* alive_among(std::uint32_t set) { return editor_.binary(Op::And, editor_.get(alive_), bits(set)); }
    Expr* is_any_alive(std::uint32_t set) { return editor_.binary(Op::NotEqual, alive_among(set), bits(0)); }

    Variable* in_lane(const Variable* variable, Lane lane) {
        Variable*& own = variables_[{variable->id, first_like(lane, divergence_.axes_of(variable))}];
        if (!own) {
            Function& target = editor_.function();
            own = editor_.program().new_variable(target, variable->type, variable->name);
            own->count = variable->count;
            own->alignment = variable->alignment;
            // A lane that has ended skips assignments, and every variable must be assigned before it is read.
            const auto parameter = std::ranges::find(source_.parameters, variable) - source_.parameters.begin();
            if (variable->is_parameter) {
                entry_->statements.push_back(assignment(own, editor_.get(target.parameters[parameter]), {}));
            } else {
                own->is_named = variable->is_named;
                entry_->statements.push_back(assignment(own, editor_.zero(own->type), {}, Zeroing::Initial));
            }
        }
        return own;
    }

    Expr* in_lane(const Expr* tree, Lane lane) {
        Expr* copy = tree ? editor_.clone(tree) : nullptr;
        if (copy) {
            rewrite(copy, [&](Expr* node) {
                if (node->names_variable()) {
                    node->variable = in_lane(node->variable, lane);
                }
                return node->is(Intrinsic::WorkX)   ? editor_.get(lanes_.work[0][lane % across_])
                       : node->is(Intrinsic::WorkY) ? editor_.get(lanes_.work[1][lane / across_])
                                                    : node;
            });
        }
        return copy;
    }

    Statement in_lane(Statement statement, Lane lane) {
        statement.variable = statement.variable ? in_lane(statement.variable, lane) : nullptr;
        for_each_tree_of(statement, [&](Expr*& tree) { tree = in_lane(tree, lane); });
        return statement;
    }

    // Gives where the code goes on, and leaves `end_` in the branch.
    Block* begin_if(Expr* condition) {
        Block* then = editor_.new_block();
        Block* next = editor_.new_block();
        editor_.branch(std::exchange(end_, then), condition, then, next);
        return next;
    }

    void write_together(const Statement& original, bool may_have_lost_lanes) {
        const Axes axes = divergence_.axes_of(original);
        for (Lane lane = 0; lane < count_; ++lane) {
            if (first_like(lane, axes) != lane) {
                continue;
            }
            Statement statement = in_lane(original, lane);
            if (!may_have_lost_lanes || axes == 0 || is_harmless(original)) {
                end_->statements.push_back(statement);
            } else if (Expr* value = statement.value; statement.assigns() && !original.variable->is_in_memory) {
                statement.value = editor_.make(
                    Op::Select, value->type, {is_any_alive(lanes_like(lane, axes)), value, editor_.zero(value->type)});
                end_->statements.push_back(statement);
            } else {
                Block* next = begin_if(is_any_alive(lanes_like(lane, axes)));
                end_->statements.push_back(statement);
                std::exchange(end_, next)->exit = jump_to(next);
            }
        }
    }

    void write_together(const Block* block) {
        end_ = copies_[block->id];
        end_->unrolling = std::min(block->unrolling, lanes_.most_unrolling);
        for (const Statement& statement : block->statements) {
            write_together(statement, divergence_.may_have_lost_lanes(block));
        }
        const Parting* parting = divergence_.parting_at(block);
        if (!parting) {
            end_->exit = block->exit;
            end_->exit.value = in_lane(block->exit.value, 0);
            for (Block*& target : end_->exit.targets) {
                target = copies_[target->id];
            }
            return;
        }
        const bool only_returns =
            parting->is_exit && parting->blocks.size() == 1 && parting->blocks[0]->statements.empty();
        only_returns ? drop_lanes(block, *parting) : write_apart(block, *parting);
        Block* meeting = parting->meeting ? copies_[parting->meeting->id] : finish_;
        editor_.branch(end_, parting->ends_lanes ? is_any_alive(UINT32_MAX) : editor_.boolean(true), meeting, finish_);
    }

    void drop_lanes(const Block* block, const Parting& parting) {
        const Axes axes = divergence_.axes_of(*block->exit.value);
        for (Lane lane = 0; lane < count_; ++lane) {
            if (first_like(lane, axes) == lane) {
                Expr* test = in_lane(block->exit.value, lane);
                Expr* leaves =
                    editor_.binary(Op::AndAlso, is_any_alive(lanes_like(lane, axes)),
                                   block->exit.targets[0] == parting.meeting ? editor_.negation(test) : test);
                Expr* rest = editor_.make(Op::Select, alive_->type,
                                          {leaves, alive_among(~lanes_like(lane, axes)), editor_.get(alive_)});
                end_->statements.push_back(assignment(alive_, rest, block->exit.location));
            }
        }
    }

    void write_apart(const Block* block, const Parting& parting) {
        for (Lane lane = 0; lane < count_; ++lane) {
            Block* next =
                begin_if(divergence_.may_have_lost_lanes(block) ? is_any_alive(1U << lane) : editor_.boolean(true));
            std::map<const Block*, Block*> own;
            for (const Block* original : parting.blocks) {
                own[original] = editor_.new_block();
            }
            const auto write_exit = [&](Block* copy, const Block* original) {
                copy->exit = original->exit;
                copy->exit.value = in_lane(original->exit.value, lane);
                for (Block*& target : copy->exit.targets) {
                    const bool meets = target == parting.meeting && (!parting.is_exit || copy == end_);
                    target = meets ? next : own.at(target);
                }
                if (copy->exit.kind == ExitKind::Return) {
                    copy->statements.push_back(assignment(alive_, alive_among(~(1U << lane)), {}));
                    copy->exit = jump_to(next);
                }
            };
            write_exit(end_, block);
            for (const Block* original : parting.blocks) {
                Block* copy = own[original];
                copy->unrolling = std::min(original->unrolling, lanes_.most_unrolling);
                for (const Statement& statement : original->statements) {
                    copy->statements.push_back(in_lane(statement, lane));
                }
                write_exit(copy, original);
            }
            end_ = next;
        }
    }

    Editor& editor_;
    const Function& source_;
    const Lanes& lanes_;
    const std::size_t across_;
    const std::size_t count_;
    const Divergence divergence_;
    // By the id of the source's block.
    std::vector<Block*> copies_;
    std::map<std::pair<std::uint32_t, Lane>, Variable*> variables_;
    // A bit for each lane that has not ended.
    Variable* alive_ = nullptr;
    Block* entry_ = nullptr;
    Block* finish_ = nullptr;
    // Where the next code goes.
    Block* end_ = nullptr;
};

} // namespace

Block* jam(Editor& target, const Function& source, const Lanes& lanes) {
    return Jam(target, source, lanes).write();
}

} // namespace cudafy::passes
