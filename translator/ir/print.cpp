#include "ir/print.h"

#include <fmt/core.h>

namespace cudafy::ir {
namespace {

std::string with_count(const std::string& name, std::uint32_t count) {
    return count != 0 ? fmt::format("{}[{}]", name, count) : name;
}

std::string renamed(const std::string& name, const std::string& symbol) {
    return symbol.empty() || symbol == name ? "" : " as " + symbol;
}

std::string constant_text(const Expr& constant) {
    const Type& type = *constant.type;
    if (type.is_bool()) {
        return constant.bits != 0 ? "true" : "false";
    }
    const std::string number = type.is_float() ? fmt::format("{}", constant.real()) : std::to_string(constant.bits);
    return &type == int_type() ? number : number + ":" + to_string(type);
}

class Printer {
public:
    Printer(const Function& function, const Symbols* symbols) : function_(function), symbols_(symbols) {}

    std::string run() {
        write_head();
        if (!function_.body.empty()) {
            write(function_.body, 1);
            return text_;
        }
        // The others are declared by their first assignment.
        std::unordered_set<const Variable*> declared(function_.parameters.begin(), function_.parameters.end());
        for_each_node(function_, [&](const Expr& node) {
            if (node.op == Op::AddressOf && declared.insert(node.variable).second) {
                text_ += "  var " + declaration(node.variable) + "\n";
            }
        });
        for (const Block* block : function_.blocks) {
            text_ += block->id != 0 ? fmt::format("b{}:\n", block->id) : "";
            text_ += block->unrolling != 0 ? fmt::format("  unroll {}\n", block->unrolling) : "";
            text_ += block->handler ? fmt::format("  handler b{}\n", block->handler->id) : "";
            text_ += block->has_finally ? "  finally\n" : "";
            text_ += block->has_filter ? "  filter\n" : "";
            for (const Statement& statement : block->statements) {
                text_ += (statement.location.locks != 0 ? "  locked " : "  ") + text(statement) + "\n";
            }
            text_ += "  " + text(block->exit) + "\n";
        }
        return text_;
    }

private:
    // One that the programmer did not name starts with %. Namesakes are numbered as they appear.
    const std::string& name(const Variable* variable) {
        const auto [known, is_new] = names_.try_emplace(variable);
        if (is_new) {
            const std::string stem = (variable->is_named ? "" : "%") + variable->name;
            const int count = ++namesakes_[stem];
            known->second = stem == "%" ? fmt::format("%{}", count)
                            : count > 1 ? fmt::format("{}.{}", stem, count)
                                        : stem;
        }
        return known->second;
    }

    std::string declaration(const Variable* variable) {
        return fmt::format("{}{}{}{} {}",
                           variable->class_id != 0        ? "object "
                           : variable->is_shared_variable ? "common "
                                                          : "",
                           variable->is_array    ? "array "
                           : variable->is_length ? "length "
                                                 : "",
                           variable->is_restricted ? "restricted " : "", to_string(*variable->type),
                           with_count(name(variable), variable->count));
    }

    void write_head() {
        std::string parameters;
        for (const Variable* parameter : function_.parameters) {
            parameters += (parameters.empty() ? "" : ", ") + declaration(parameter);
        }
        text_ = fmt::format("{} {} {}({})",
                            function_.plan        ? "variant"
                            : function_.is_kernel ? "kernel"
                                                  : "function",
                            to_string(*function_.result), function_.display_name, parameters);
        text_ += function_.inlining == Inlining::Always ? " inline" : "";
        text_ += function_.plan ? text(*function_.plan) : "";
        text_ += function_.knows_round ? " knows_round" : "";
        text_ += renamed(function_.display_name, function_.symbol) + "\n";
        if (const std::string summary = function_.accesses ? text(*function_.accesses) : ""; !summary.empty()) {
            text_ += "  accesses" + summary + "\n";
        }
    }

    static std::string text(const Plan& plan) {
        const Recipe& recipe = plan.recipe;
        return fmt::format("{}{}{}{}{}{}{}", plan.kind.facts.no_overlap ? " no_overlap" : "",
                           plan.kind.facts.aligned ? " aligned" : "",
                           recipe.reshapes() ? fmt::format(" lanes {} {} block {} {}", recipe.lanes[0], recipe.lanes[1],
                                                           recipe.block[0], recipe.block[1])
                                             : "",
                           recipe.spreads ? " spreads" : "", recipe.privatises ? " privatises" : "",
                           recipe.unrolling != 0 ? fmt::format(" unrolling {}", recipe.unrolling) : "",
                           plan.is_alive() ? "" : " given_up");
    }

    std::string text(std::string_view title, const Places& places) {
        constexpr const char* fixed[] = {"unknown", "shared", "statics"};
        std::string list;
        for (const Place place : places) {
            const std::size_t parameter = (place - place::target_of(0)) / 2;
            list += list.empty() ? "" : " ";
            list += place < place::target_of(0)
                        ? fixed[place]
                        : (place == place::beyond(parameter) ? "**" : "*") + name(function_.parameters[parameter]);
        }
        return list.empty() ? list : fmt::format(" {}({})", title, list);
    }

    std::string text(const Accesses& accesses) {
        return text("read", accesses.read) + text("written", accesses.written) + text("lost", accesses.lost) +
               text("kept", accesses.kept) + text("returned", accesses.returned) +
               (accesses.synchronizes ? " synchronizes" : "") + (accesses.makes_pointers ? " makes_pointers" : "");
    }

    std::string text(const Site* site) const {
        if (!site || !symbols_ || !symbols_->site_numbers.contains(site)) {
            return site ? ".site" : "";
        }
        return fmt::format(".site{}", symbols_->site_numbers.at(site));
    }

    static std::string operation(const Expr& expr) {
        const std::string name(op_info(expr.op).name);
        switch (expr.op) {
        case Op::Text: return fmt::format("{}.{}", name, expr.text->size());
        case Op::Bytes: return fmt::format("{}.{}", name, expr.bytes->size());
        case Op::Call:
        case Op::FunctionId: return name + "." + expr.function->display_name;
        case Op::FieldAddress:
        case Op::Member: return name + "." + expr.field->name;
        case Op::Intrinsic: {
            const IntrinsicInfo& info = intrinsic_info(expr.intrinsic);
            return std::string(info.name) +
                   (expr.ordering != info.ordering ? fmt::format(".{}", to_string(expr.ordering)) : "") +
                   (expr.scope != info.scope ? fmt::format(".{}", to_string(expr.scope)) : "");
        }
        default: return expr.cannot_wrap ? name + ".nowrap" : name;
        }
    }

    std::string text(const Expr& expr) {
        if (expr.is_constant()) {
            return constant_text(expr);
        }
        if (expr.names_variable()) {
            return (expr.op == Op::AddressOf ? "&" : "") + name(expr.variable);
        }
        if (expr.op == Op::GlobalAddress) {
            return "@" + expr.global->name;
        }
        const bool hides_type = expr.op == Op::Convert || expr.op == Op::BitCast || expr.op == Op::MakeStruct ||
                                expr.op == Op::Intrinsic || expr.op == Op::Foreign || expr.op == Op::Invoke;
        std::string list = "(" + operation(expr) + text(expr.site);
        list += hides_type && !expr.type->is_void() ? ":" + to_string(*expr.type) : "";
        for (const Expr* operand : expr.operands) {
            list += " " + text(*operand);
        }
        return list + ")";
    }

    std::string text(const Statement& statement) {
        if (statement.kind == StatementKind::Refuse) {
            return fmt::format("refuse {}: {}", static_cast<int>(statement.refusal->problem),
                               statement.refusal->message);
        }
        std::string start;
        if (statement.assigns()) {
            start = (statement.zeroing == Zeroing::Fresh ? "fresh " : "") + name(statement.variable) + " = ";
        } else if (statement.address) {
            start = (statement.kind == StatementKind::Store ? "store " : "reserve ") + text(*statement.address) + " ";
        }
        return start + text(*statement.value);
    }

    std::string text(const Exit& exit) {
        constexpr const char* names[] = {"jump", "branch", "switch", "return", "fault", "resume"};
        std::string line = names[static_cast<std::size_t>(exit.kind)] + text(exit.site);
        line += exit.value ? " " + text(*exit.value) : "";
        for (const Block* target : exit.targets) {
            line += fmt::format(" b{}", target->id);
        }
        return line;
    }

    std::string text(const Node& node) {
        constexpr const char* names[] = {"",      "var",      "if",   "loop",  "switch", "case",
                                         "break", "continue", "goto", "label", "return", "fault"};
        if (node.kind == NodeKind::Statement) {
            return text(node.statement);
        }
        std::string line = names[static_cast<std::size_t>(node.kind)] + text(node.site);
        if (node.kind == NodeKind::Declare) {
            line += " " + declaration(node.statement.variable) + (node.statement.value ? " =" : "");
        }
        for (const Node& start : node.start) {
            line += " " + text(start) + ";";
        }
        line += node.statement.value ? " " + text(*node.statement.value) : "";
        for (const std::uint32_t number : node.numbers) {
            line += fmt::format(" {}", number);
        }
        return line;
    }

    void write(const std::vector<Node>& nodes, std::size_t depth) {
        const std::string margin(2 * depth, ' ');
        for (const Node& node : nodes) {
            text_ += margin + text(node) + "\n";
            write(node.body, depth + 1);
            if (!node.rest.empty()) {
                text_ += margin + (node.kind == NodeKind::If ? "else\n" : "step\n");
                write(node.rest, depth + 1);
            }
        }
    }

    const Function& function_;
    const Symbols* symbols_;
    std::unordered_map<const Variable*, std::string> names_;
    std::unordered_map<std::string, int> namesakes_;
    std::string text_;
};

} // namespace

std::string_view to_string(Ordering ordering) {
    constexpr std::string_view names[] = {"unordered", "relaxed", "fenced"};
    return names[static_cast<std::size_t>(ordering)];
}

std::string_view to_string(Scope scope) {
    constexpr std::string_view names[] = {"thread", "warp", "block", "device", "system"};
    return names[static_cast<std::size_t>(scope)];
}

std::string to_string(const Type& type) {
    if (type.is_array()) {
        return to_string(*type.element) + "[" + std::string(type.rank - 1, ',') + "]";
    }
    return type.is_pointer()  ? to_string(*type.element) + "*"
           : type.is_struct() ? type.name
                              : std::string(short_name(type.kind));
}

std::string to_string(const Function& function) {
    return Printer(function, nullptr).run();
}

std::string to_string(const Program& program) {
    constexpr const char* storages[] = {"constant", "device", "shared", "bound"};
    std::unordered_set<const Global*> seen;
    std::string globals;
    std::string functions;
    for (const Function* function : program.functions) {
        for_each_node(*function, [&](const Expr& node) {
            if (node.op == Op::GlobalAddress && seen.insert(node.global).second) {
                const Global& global = *node.global;
                globals += fmt::format("{} {} {}{}\n", storages[static_cast<std::size_t>(global.storage)],
                                       to_string(*global.type), with_count(global.name, global.count),
                                       renamed(global.name, global.symbol));
            }
        });
        functions += Printer(*function, &program.symbols).run();
    }
    return globals + functions;
}

} // namespace cudafy::ir
