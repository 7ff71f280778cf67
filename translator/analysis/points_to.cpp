#include "analysis/points_to.h"

#include <unordered_set>

namespace cudafy::ir {

PointsTo::PointsTo(const Function& function, std::span<const Field* const> watched)
    : function_(function), watched_(watched), first_variable_(place::target_of(function.parameters.size())),
      contents_(function.variables.size()) {
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        if (function.parameters[i]->type->has_pointers) {
            contents_[function.parameters[i]->id].add(place::target_of(i));
        }
    }
    do {
        has_grown_ = false;
        static_writes_.clear();
        for (const Block* block : function.blocks) {
            for (const Statement& statement : block->statements) {
                visit(statement);
            }
            location_ = block->exit.location;
            if (block->exit.value) {
                returned_.add(visit(*block->exit.value));
            }
        }
    } while (has_grown_);
    for (const Place place : returned_) {
        accesses_.returned.add(is_variable(place) ? place::unknown : place);
    }
}

AddressSpace PointsTo::space_of(const Expr& pointer) {
    const Places places = visit(pointer);
    if (!places.empty() && is_variable(*places.begin())) {
        return AddressSpace::Local;
    }
    return places.is_only(place::shared)    ? AddressSpace::Shared
           : places.is_only(place::statics) ? AddressSpace::Static
                                            : AddressSpace::Any;
}

bool PointsTo::is_unshared(const Expr& pointer) {
    return std::ranges::all_of(visit(pointer), [&](Place place) {
        if (is_variable(place) || place < place::target_of(0)) {
            return is_variable(place) || place == place::statics;
        }
        const std::size_t parameter = (place - place::target_of(0)) / 2;
        return place == place::target_of(parameter) && function_.parameters[parameter]->is_restricted;
    });
}

bool PointsTo::is_callers(const Expr& pointer) {
    const Places places = visit(pointer);
    return !places.empty() && std::ranges::all_of(places, [&](Place place) {
        return place >= place::target_of(0) && !is_variable(place);
    });
}

bool PointsTo::is_own(const Expr& value) {
    const Places places = visit(value);
    return !places.empty() && is_variable(*places.begin());
}

bool PointsTo::leads_to(const Variable* holder, const Variable* storage) const {
    return reach(contents_[holder->id]).contains(place_of(storage));
}

Places PointsTo::behind(const Places& places) const {
    Places found;
    for (const Place place : places) {
        if (is_variable(place)) {
            found.add(contents_[place - first_variable_]);
        } else if (place >= place::target_of(0)) {
            found.add(place::beyond((place - place::target_of(0)) / 2));
        } else {
            found.add(place == place::statics ? place : place::unknown);
        }
    }
    return found;
}

Places PointsTo::reach(Places places) const {
    while (places.add(behind(places))) {
    }
    return places;
}

// A caller has no use for the function's own variables.
void PointsTo::note(Places& list, const Places& places) const {
    for (const Place place : places) {
        if (!is_variable(place)) {
            list.add(place);
        }
    }
}

void PointsTo::keep(const Places& value) {
    stored_.add(value);
    note(accesses_.kept, reach(value));
}

void PointsTo::hold(Place variable, const Places& value) {
    const std::size_t id = variable - first_variable_;
    if (function_.variables[id]->type->has_pointers) {
        has_grown_ |= contents_[id].add(value);
    } else if (!value.empty()) {
        // The pointer is kept as a number, or in bytes.
        has_grown_ |= contents_[id].add(place::unknown);
        lose(value);
    }
}

void PointsTo::lose(const Places& value) {
    const Places places = reach(value);
    for (Places* list : {&accesses_.read, &accesses_.written, &accesses_.lost}) {
        note(*list, places);
    }
    for (const Place place : places) {
        if (is_variable(place)) {
            has_grown_ |= contents_[place - first_variable_].add(place::unknown);
        }
    }
}

void PointsTo::write(const Places& address) {
    note(accesses_.written, address);
    note(accesses_.stored_to, address);
    if (address.is_only(place::statics)) {
        static_writes_.push_back(location_);
    }
}

void PointsTo::store(const Places& address, const Places& value) {
    write(address);
    for (const Place place : address) {
        if (is_variable(place)) {
            hold(place, value);
        } else {
            keep(value);
            lose(value);
        }
    }
}

void PointsTo::visit(const Statement& statement) {
    location_ = statement.location;
    const Places value = statement.value ? visit(*statement.value) : Places();
    if (statement.assigns() && !value.empty()) {
        hold(place_of(statement.variable), value);
    } else if (statement.kind == StatementKind::Store) {
        const Places address = visit(*statement.address);
        note(accesses_.read, is_compound(*statement.value) ? address : Places());
        store(address, value);
    }
}

Places PointsTo::visit_call(const Expr& call) {
    std::vector<Places> arguments;
    for (const Expr* operand : call.operands) {
        arguments.push_back(visit(*operand));
    }
    const auto ours = [&](const Places& theirs) {
        Places places;
        for (const Place place : theirs) {
            const std::size_t parameter = (place - place::target_of(0)) / 2;
            places.add(place < place::target_of(0)            ? Places(place)
                       : place == place::target_of(parameter) ? arguments[parameter]
                                                              : reach(behind(arguments[parameter])));
        }
        return places;
    };
    const Accesses& callee = *call.function->accesses;
    const Places written = ours(callee.written);
    Places lost = ours(callee.lost);
    note(accesses_.read, ours(callee.read));
    note(accesses_.written, written);
    lose(lost);
    // Unless it can only have been in our variables.
    if (!callee.kept.empty() && !is_variable(written.empty() ? place::unknown : *written.begin())) {
        keep(ours(callee.kept));
    }
    // Whatever the callee stored, it may have stored in any variable that it was lent.
    lost.add(place::unknown);
    for (const Place place : written) {
        if (is_variable(place) && function_.variables[place - first_variable_]->type->has_pointers) {
            hold(place, lost);
        }
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        // Of a struct's pointers, the one that was written through may be another.
        if (callee.stored_to.contains(place::target_of(i)) && call.operands[i]->type->is_pointer()) {
            write(arguments[i]);
        }
    }
    if (!watched_.empty() && ours(callee.stored_to).contains(place::watched)) {
        accesses_.stored_to.add(place::watched);
    }
    accesses_.synchronizes |= callee.synchronizes;
    accesses_.makes_pointers |= callee.makes_pointers;
    accesses_.has_foreign_code |= callee.has_foreign_code;
    return ours(callee.returned);
}

Places PointsTo::visit_intrinsic(const Expr& expr) {
    const IntrinsicInfo& info = intrinsic_info(expr.intrinsic);
    accesses_.synchronizes |= info.involves_other_threads();
    // The pointers that it may copy to its result and to what it writes.
    Places values = expr.is(Intrinsic::DynamicSharedStart) ? Places(place::shared) : Places();
    if (info.action == Action::Wait) {
        // Its state is its own affair, and it does not follow a lock's key.
        note(accesses_.written, visit(*expr.operands[0]));
        return Places(place::unknown);
    }
    std::vector<Places> targets;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
        const Slot slot = info.operand(i);
        const Type* type = expr.operands[i]->type;
        const Places places = visit(*expr.operands[i]);
        if (slot.is_read) {
            note(accesses_.read, places);
            note(accesses_.written, info.action == Action::Volatile ? places : Places());
            if (type->is_pointer() && (type->element->has_pointers || type->element->is_void())) {
                values.add(behind(places));
            }
        }
        if (slot.is_written) {
            targets.push_back(places);
        } else if (!slot.is_read) {
            values.add(places);
        }
    }
    for (const Places& target : targets) {
        store(target, values);
    }
    return values;
}

// Foreign code, or a delegate whose function is not known yet.
Places PointsTo::visit_unknown_code(const Expr& expr) {
    Places places(place::unknown);
    for (const Expr* operand : expr.operands) {
        places.add(visit(*operand));
    }
    if (expr.op == Op::Foreign && expr.foreign->is_statement) {
        for (const Variable* variable : function_.variables) {
            places.add(place_of(variable));
        }
    }
    lose(places);
    accesses_.synchronizes = true;
    accesses_.has_foreign_code |= expr.op == Op::Foreign;
    return reach(places);
}

Places PointsTo::visit(const Expr& expr) {
    Places places;
    if (expr.op == Op::Call) {
        places = visit_call(expr);
    } else if (expr.op == Op::Intrinsic) {
        places = visit_intrinsic(expr);
    } else if (expr.op == Op::Foreign || expr.op == Op::Invoke) {
        places = visit_unknown_code(expr);
    } else {
        for (const Expr* operand : expr.operands) {
            places.add(visit(*operand));
        }
    }
    if (expr.op == Op::Load) {
        note(accesses_.read, places);
    } else if (expr.op == Op::BitCast && !expr.type->has_pointers) {
        lose(places);
    } else if (expr.op == Op::BitCast && !expr.operands[0]->type->has_pointers) {
        accesses_.makes_pointers = true;
        places.add(place::unknown);
    }
    if (!expr.type->has_pointers) {
        return {};
    }
    switch (expr.op) {
    case Op::Get: return contents_[expr.variable->id];
    case Op::AddressOf: return Places(place_of(expr.variable));
    case Op::GlobalAddress:
        return expr.global->has_no_elements
                   ? Places()
                   : Places(expr.global->storage == Storage::Shared ? place::shared : place::statics);
    case Op::Text:
    case Op::Bytes: return Places(place::statics);
    case Op::Load: return behind(places);
    case Op::FieldAddress: return std::ranges::count(watched_, expr.field) != 0 ? Places(place::watched) : places;
    default: return places;
    }
}

void find_accesses(std::span<Function* const> functions, std::span<const Field* const> watched) {
    std::unordered_set<const Function*> done;
    bool looks_ahead = false;
    for (Function* function : functions) {
        function->accesses.emplace();
        looks_ahead = looks_ahead || has_node(*function, [&](const Expr& node) {
                          return node.op == Op::Call && !done.contains(node.function);
                      });
        done.insert(function);
    }
    for (bool changed = true; changed; changed &= looks_ahead) {
        changed = false;
        for (Function* function : functions) {
            const PointsTo points_to(*function, watched);
            changed |= std::exchange(*function->accesses, points_to.accesses()) != points_to.accesses();
        }
    }
}

} // namespace cudafy::ir
