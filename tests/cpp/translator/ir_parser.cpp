#include "ir_parser.h"

#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/effects.h"
#include "ir/flow.h"
#include "ir/plan.h"
#include "ir/print.h"

#include <sstream>

namespace cudafy::test_support {
namespace {

using namespace ir;

class Words {
public:
    explicit Words(const std::string& line) {
        std::string spaced;
        for (const char c : line)
            spaced += c == '(' || c == ')' ? std::string{' ', c, ' '} : std::string(1, c == ',' ? ' ' : c);
        std::istringstream stream(spaced);
        for (std::string word; stream >> word;)
            words_.push_back(word);
    }

    bool empty() const { return next_ == words_.size(); }
    const std::string& peek() const { return words_.at(next_); }
    const std::string& take() { return words_.at(next_++); }
    bool take(const std::string& word) { return !empty() && peek() == word && ++next_ != 0; }

private:
    std::vector<std::string> words_;
    std::size_t next_ = 0;
};

// Takes what follows the mark off the end of the text.
std::string split_off(std::string& text, char mark) {
    const std::size_t at = text.find(mark);
    if (at == std::string::npos)
        return {};
    std::string rest = text.substr(at + 1);
    text.resize(at);
    return rest;
}

std::uint32_t split_off_count(std::string& name) {
    return std::stoul("0" + split_off(name, '['));
}

class Parser {
public:
    explicit Parser(Program& program) : program_(program), build_(program) {}

    void read(Words words) {
        const std::string first = words.peek();
        if (words.take("struct"))
            read_struct(words);
        else if (first == "constant" || first == "shared" || first == "bound")
            read_global(words);
        else if (first == "kernel" || first == "variant" || first == "function")
            read_head(words);
        else if (words.take("launch"))
            read_launch(words);
        else if (words.take("unroll"))
            block_->unrolling = std::stoul(words.take());
        else if (words.take("handler"))
            block_->handler = block(words.take());
        else if (first == "finally" || first == "filter")
            (first == "finally" ? block_->has_finally : block_->has_filter) = true;
        else if (words.take("locked"))
            block_->statements.emplace_back(read_statement(words)).location.locks = 1;
        else if (words.take("var"))
            declare(words);
        else if (first.ends_with(':'))
            block_ = block(first);
        else if (!read_exit(words))
            block_->statements.push_back(read_statement(words));
    }

    void finish() {
        if (!function_->is_kernel)
            program_.roots.push_back(function_);
        for (const auto& [name, function] : functions_)
            settle(*function);
        for (const Function* root : program_.roots)
            for (Function* variant : root->variants)
                settle(*variant);
        collect_functions(program_);
        for (Function* function : program_.functions)
            function->effects = effects_of(*function);
    }

private:
    static void settle(Function& function) {
        order_blocks(function);
        find_taken_addresses(function);
    }

    const Type* type(const std::string& name) {
        if (name.ends_with('*'))
            return program_.types.pointer_to(type(name.substr(0, name.size() - 1)));
        if (name.ends_with("[]"))
            return program_.types.array_of(type(name.substr(0, name.size() - 2)), 1);
        for (auto kind = TypeKind::Void; kind != TypeKind::Pointer; kind = TypeKind(int(kind) + 1))
            if (short_name(kind) == name)
                return scalar_type(kind);
        return name == "Thrown" ? program_.types.thrown() : structs_.at(name);
    }

    void read_struct(Words& words) {
        Type& made = *program_.types.new_struct();
        structs_[made.name = words.take()] = &made;
        for (words.take("("); !words.take(")");) {
            const Type* held = type(words.take());
            append_field(made, words.take(), held);
        }
        made.dissolves = words.take("dissolves");
        made.is_class = words.take("class");
        if (!words.take("packed"))
            return;
        made.size = 0;
        made.alignment = 1;
        for (Field& field : made.fields) {
            field.offset = std::exchange(made.size, made.size + field.size());
            field.misaligned = field.type->alignment > 1;
        }
    }

    void read_launch(Words& words) {
        while (!words.empty())
            launch_.push_back(std::stoll(words.take()));
    }

    void read_global(Words& words) {
        Global& global = *program_.new_global();
        const std::string& storage = words.take();
        global.storage = storage == "shared"  ? Storage::Shared
                         : storage == "bound" ? Storage::Bound
                                              : Storage::Constant;
        global.type = type(words.take());
        global.name = words.take();
        global.count = split_off_count(global.name);
        globals_["@" + global.name] = &global;
    }

    void read_head(Words& words) {
        const std::string kind = words.take();
        function_ = program_.new_function();
        variables_.clear();
        block_ = block("b0");
        function_->is_kernel = kind != "function";
        function_->result = type(words.take());
        function_->name = function_->display_name = words.take();
        for (words.take("("); !words.take(")");)
            function_->parameters.emplace_back(declare(words))->is_parameter = true;
        function_->inlining = words.take("inline") ? Inlining::Always : Inlining::Auto;
        if (kind == "variant")
            read_plan(words);
        if (kind == "variant" && !program_.roots.empty()) {
            function_->plain = program_.roots.back();
            program_.roots.back()->variants.push_back(function_);
            return;
        }
        functions_[function_->name] = function_;
        if (function_->is_kernel)
            program_.roots.push_back(function_);
    }

    void read_plan(Words& words) {
        const auto number = [&] { return static_cast<std::uint32_t>(std::stoul(words.take())); };
        const LaunchFacts facts{words.take("no_overlap"), words.take("aligned")};
        Recipe recipe;
        if (words.take("lanes"))
            recipe.lanes = {number(), number()};
        if (words.take("block"))
            recipe.block = {number(), number()};
        recipe.spreads = words.take("spreads");
        recipe.privatises = words.take("privatises");
        recipe.unrolling = words.take("unrolling") ? number() : 0;
        function_->plan =
            std::make_shared<Plan>(LaunchKind{facts, launch_, (InputSet{1} << launch_.size()) - 1}, recipe);
        if (words.take("given_up"))
            function_->plan->give_up();
    }

    Variable* add_variable(const std::string& text, const Type* held) {
        std::string name = text.substr(text.starts_with('%') ? 1 : 0);
        split_off(name, '.');
        Variable* variable = program_.new_variable(*function_, held, std::isdigit(name[0]) != 0 ? "" : name);
        variable->is_named = !text.starts_with('%');
        return variables_[text] = variable;
    }

    Variable* declare(Words& words) {
        const bool is_object = words.take("object");
        const bool is_common = words.take("common");
        const bool is_array = words.take("array");
        const bool is_length = words.take("length");
        const bool is_restricted = words.take("restricted");
        const Type* held = type(words.take());
        std::string name = words.take();
        const std::uint32_t count = split_off_count(name);
        Variable* variable = add_variable(name, held);
        variable->count = count;
        variable->class_id = is_object ? 1 : 0;
        variable->is_shared_variable = is_common;
        variable->is_array = is_array;
        variable->is_length = is_length;
        variable->is_restricted = is_restricted;
        return variable;
    }

    Block* block(const std::string& label) {
        const std::uint32_t number = std::stoul(label.substr(1));
        while (function_->blocks.size() <= number)
            program_.new_block(*function_, function_->blocks.size());
        return function_->blocks[number];
    }

    const Site* new_site() { return program_.keep(Site{.exception = "System.Exception"}); }

    bool read_exit(Words& words) {
        Exit& exit = block_->exit;
        if (words.take("fault.site"))
            exit = {.kind = ExitKind::Fault, .site = new_site()};
        else if (words.take("resume.site"))
            exit = {.kind = ExitKind::Resume, .value = read_expr(words), .site = new_site()};
        else if (words.take("return"))
            exit = {ExitKind::Return, words.empty() ? nullptr : read_expr(words)};
        else if (words.take("jump"))
            exit = {ExitKind::Jump};
        else if (words.peek() == "branch" || words.peek() == "switch")
            exit = {words.take() == "branch" ? ExitKind::Branch : ExitKind::Switch, read_expr(words)};
        else
            return false;
        while (!words.empty())
            exit.targets.push_back(block(words.take()));
        return true;
    }

    Statement read_statement(Words& words) {
        if (words.peek() == "(")
            return {.value = read_expr(words)};
        if (words.peek() == "store" || words.peek() == "reserve")
            return {.kind = words.take() == "store" ? StatementKind::Store : StatementKind::Reserve,
                    .address = read_expr(words),
                    .value = read_expr(words)};
        if (words.take("refuse")) {
            const auto problem = static_cast<Problem>(std::stoi(words.take()));
            return program_.refusal(problem, words.take(), {});
        }
        const Zeroing zeroing = words.take("fresh") ? Zeroing::Fresh : Zeroing::No;
        const std::string name = words.take();
        words.take("=");
        Expr* value = read_expr(words);
        return assignment(variables_.contains(name) ? variables_[name] : add_variable(name, value->type), value, {},
                          zeroing);
    }

    Expr* read_expr(Words& words) {
        std::string word = words.take();
        if (word == "(")
            return read_operation(words);
        if (word == "true" || word == "false")
            return build_.boolean(word == "true");
        if (word[0] == '&')
            return build_.address_of(variables_.at(word.substr(1)));
        if (word[0] == '@')
            return build_.address_of(globals_.at(word));
        if (word[0] != '-' && std::isdigit(word[0]) == 0)
            return build_.get(variables_.at(word));
        const std::string name = split_off(word, ':');
        const Type* held = name.empty() ? int_type() : type(name);
        return held->is_float() ? build_.real(held, std::stod(word)) : build_.constant(held, std::stoll(word));
    }

    // Unlike the builder, this folds nothing.
    Expr* read_operation(Words& words) {
        std::string name = words.take();
        const std::string given = split_off(name, ':');
        const std::string detail = split_off(name, '.');
        std::vector<Expr*> operands;
        while (!words.take(")"))
            operands.push_back(read_expr(words));
        Expr* expr = program_.new_expr(Op::Constant, given.empty() ? void_type() : type(given), operands);
        expr->site = detail == "site" ? new_site() : nullptr;
        expr->cannot_wrap = detail == "nowrap";
        if (const auto intrinsic = find_intrinsic(name)) {
            expr->op = Op::Intrinsic;
            expr->intrinsic = *intrinsic;
            expr->ordering = intrinsic_info(*intrinsic).ordering;
            expr->scope = intrinsic_info(*intrinsic).scope;
            return expr;
        }
        while (op_info(expr->op).name != name) {
            if (expr->op == Op::OrElse)
                throw std::invalid_argument("There is no operation " + name);
            expr->op = Op(int(expr->op) + 1);
        }
        if (given.empty())
            complete(*expr, detail);
        return expr;
    }

    void complete(Expr& expr, const std::string& detail) {
        if (expr.op == Op::Call || expr.op == Op::FunctionId) {
            expr.function = functions_.at(detail);
            expr.type = expr.op == Op::Call ? expr.function->result : int_type();
            return;
        }
        const Type* first = expr.operands[0]->type;
        if (expr.op == Op::Member || expr.op == Op::FieldAddress) {
            const Type* owner = expr.op == Op::Member ? first : first->element;
            expr.field = &*std::ranges::find(owner->fields, detail, &Field::name);
            expr.type = expr.op == Op::Member ? expr.field->type : program_.types.pointer_to(expr.field->type);
            return;
        }
        expr.type = is_comparison(expr.op)  ? bool_type()
                    : expr.op == Op::Load   ? first->element
                    : expr.op == Op::Select ? expr.operands[1]->type
                                            : first;
    }

    Program& program_;
    Builder build_;
    // The inputs that all the launches of a variant have.
    std::vector<std::int64_t> launch_;
    std::map<std::string, const Type*> structs_;
    std::map<std::string, Global*> globals_;
    std::map<std::string, Function*> functions_;
    std::map<std::string, Variable*> variables_;
    Function* function_ = nullptr;
    Block* block_ = nullptr;
};

} // namespace

void parse_ir(Program& program, const std::string& text) {
    Parser parser(program);
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        try {
            parser.read(Words(line));
        } catch (const std::exception& error) {
            throw std::invalid_argument("Cannot read `" + line + "`: " + error.what());
        }
    }
    parser.finish();
}

} // namespace cudafy::test_support
