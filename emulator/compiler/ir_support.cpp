#include "compiler/ir_support.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

constexpr const char* special_name = "__cudafy_special";

} // namespace

Value* read_special(Builder& builder, Special special) {
    CallInst* call =
        call_function(builder, special_name, builder.getInt32Ty(), {builder.getInt32(static_cast<unsigned>(special))});
    Function& function = *call->getCalledFunction();
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    function.setSpeculatable();
    return call;
}

std::optional<Special> special_of(const Value& value) {
    if (!is_call_to(value, special_name))
        return std::nullopt;
    return static_cast<Special>(cast<ConstantInt>(cast<CallInst>(value).getArgOperand(0))->getZExtValue());
}

void lower_specials(Function& function, function_ref<Value*(Builder&, Special)> lower) {
    for (Instruction* instruction : instructions_of(function)) {
        if (const std::optional<Special> special = special_of(*instruction)) {
            Builder builder(instruction);
            if (Value* value = lower(builder, *special))
                replace_instruction(*instruction, value);
        }
    }
}

Value* load_from_context(Builder& builder, Value* context, Special special) {
    Value* member = builder.CreatePtrAdd(context, builder.getInt64(static_cast<unsigned>(special)));
    return builder.CreateLoad(builder.getInt32Ty(), member);
}

CallInst* call_function(Builder& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
    SmallVector<Type*> parameters;
    for (const Value* argument : arguments)
        parameters.push_back(argument->getType());
    Module& module = *builder.GetInsertBlock()->getModule();
    FunctionCallee callee = module.getOrInsertFunction(name, FunctionType::get(result, parameters, false));
    cast<Function>(callee.getCallee())->setDoesNotThrow();
    return builder.CreateCall(callee, arguments);
}

CallInst* call_fault(Builder& builder, BuiltinSite site) {
    Value* none = builder.getInt32(0);
    CallInst* call = call_function(
        builder, symbols::fault, builder.getVoidTy(),
        {builder.getInt32(static_cast<int>(site)), builder.getInt64(0), builder.getInt64(0), none, none, none, none});
    call->setDoesNotReturn();
    return call;
}

void fault_if(Value* condition, Instruction& place, BuiltinSite site) {
    Builder builder(SplitBlockAndInsertIfThen(condition, &place, true));
    call_fault(builder, site);
}

bool is_call_to(const Value& value, StringRef name) {
    const auto* call = dyn_cast<CallInst>(&value);
    return call != nullptr && call->getCalledFunction() != nullptr && call->getCalledFunction()->getName() == name;
}

std::vector<CallInst*> calls_to(Module& module, StringRef name) {
    std::vector<CallInst*> calls;
    if (Function* function = module.getFunction(name))
        for (User* user : function->users())
            if (is_call_to(*user, name))
                calls.push_back(cast<CallInst>(user));
    return calls;
}

std::vector<Instruction*> instructions_of(Function& function) {
    std::vector<Instruction*> list;
    for (Instruction& instruction : instructions(function))
        list.push_back(&instruction);
    return list;
}

void replace_instruction(Instruction& old, Value* replacement) {
    if (!old.use_empty())
        old.replaceAllUsesWith(replacement);
    old.eraseFromParent();
}

std::uint64_t local_bytes(const Function& function) {
    std::uint64_t bytes = 0;
    for (const Instruction& instruction : instructions(function))
        if (const auto* local = dyn_cast<AllocaInst>(&instruction))
            if (const std::optional<TypeSize> size = local->getAllocationSize(function.getDataLayout()))
                bytes += size->getFixedValue() + local->getAlign().value();
    return bytes;
}

std::uint64_t frame_bound(const Function& function, std::uint64_t bytes_per_value) {
    return local_bytes(function) + 2 * bytes_per_value * (function.getInstructionCount() + 64);
}

MDNode* likely(LLVMContext& context, bool taken) {
    return taken ? MDBuilder(context).createBranchWeights(200, 1) : MDBuilder(context).createBranchWeights(1, 200);
}

} // namespace cudafy::emulator
