#include "compiler/instrument.h"

#include "compiler/check_facts.h"
#include "compiler/prepare_entry.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

using check::Operation;
namespace hooks = check::hooks;

using Locations = SmallPtrSet<const DILocation*, 16>;

// Dissolving a copy of a struct leaves loads that have the copy's location.
Locations locations_of_copies(llvm::Module& module) {
    Locations locations;
    for (Function& function : module)
        for (const Instruction* instruction : instructions_of(function))
            if (isa<MemTransferInst>(instruction))
                locations.insert(instruction->getDebugLoc().get());
    return locations;
}

bool calls_through_pointers(llvm::Module& module) {
    return any_of(module, [](Function& function) {
        return (!function.isDeclaration() && function.hasAddressTaken()) ||
               any_of(instructions_of(function), [](const Instruction* instruction) {
                   return isa<CallInst>(instruction) && cast<CallInst>(instruction)->isIndirectCall();
               });
    });
}

// A look before an atomic, as in a compare-and-swap loop or `if (x > *max) atomicMax(max, x)`, races by design.
SmallPtrSet<const Instruction*, 4> find_peeks(Function& function) {
    const DominatorTree dominators(function);
    SmallPtrSet<const Instruction*, 4> peeks;
    for (Instruction* atomic : instructions_of(function)) {
        if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(atomic))
            continue;
        for (const User* user : atomic->getOperand(0)->users())
            if (const auto* load = dyn_cast<LoadInst>(user);
                load != nullptr && load->getFunction() == &function && dominators.dominates(load, atomic))
                peeks.insert(load);
    }
    return peeks;
}

// Wide values are shuffled in words and put together again, which is not yet a use.
bool only_repacks(const Instruction& user) {
    const bool masks = (user.isShift() || user.getOpcode() == Instruction::And) && isa<Constant>(user.getOperand(1));
    const bool joins = user.getOpcode() == Instruction::Or && user.getType()->isIntegerTy(64) &&
                       any_of(user.operands(), [](const Use& word) { return isa<ZExtInst>(word); });
    return masks || joins || isa<CastInst, InsertValueInst, InsertElementInst>(user);
}

class FunctionInstrumenter {
public:
    FunctionInstrumenter(Function& function, CheckFacts& facts, const Locations& copies)
        : function_(function), facts_(facts), copies_(copies), peeks_(find_peeks(function)),
          builder_(function.getContext()) {}

    // `thread` gives the thread, at the start of the function.
    void run(ArrayRef<Instruction*> instructions, Value* thread) {
        thread_ = thread;
        // Uses are found before the hooks add their own.
        for (Instruction* instruction : instructions)
            if (is_call_to(*instruction, symbols::shuffle))
                find_real_uses(*instruction, shuffle_uses_[instruction]);
        for (Instruction* instruction : instructions) {
            builder_.SetInsertPoint(instruction);
            visit(*instruction);
        }
        for (const auto& [old, replacement] : replacements_)
            replace_instruction(*old, replacement);
    }

private:
    void visit(Instruction& instruction) {
        if (auto* load = dyn_cast<LoadInst>(&instruction)) {
            visit_load(*load);
        } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
            visit_store(*store);
        } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
            // An exchange whose result is dropped is how a flag is first set.
            const bool only_writes = update->getOperation() == AtomicRMWInst::Xchg && update->use_empty();
            access(instruction, only_writes ? Operation::AtomicWrite : Operation::AtomicUpdate,
                   update->getPointerOperand(), bytes_of(update->getType()), update->getAlign());
        } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
            access(instruction, Operation::AtomicUpdate, exchange->getPointerOperand(),
                   bytes_of(exchange->getNewValOperand()->getType()), exchange->getAlign());
        } else if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
            call(hooks::fence, {builder_.getInt32(fence->getSyncScopeID() == SyncScope::SingleThread ? 0 : 1)});
        } else if (auto* memory = dyn_cast<MemIntrinsic>(&instruction)) {
            visit_memory_function(*memory);
        } else if (auto* other = dyn_cast<CallInst>(&instruction)) {
            visit_call(*other);
        }
    }

    void visit_load(LoadInst& load) {
        const bool is_atomic = !load.isSimple() || peeks_.contains(&load);
        const bool may_be_padding = copies_.contains(load.getDebugLoc().get()) && load.getType()->isIntegerTy() &&
                                    all_of(load.users(), [](const User* user) { return isa<StoreInst>(user); });
        CallInst* hook = access(load, is_atomic ? Operation::AtomicRead : Operation::Read, load.getPointerOperand(),
                                bytes_of(load.getType()), load.getAlign(), may_be_padding);
        // Other threads get a turn just before a volatile access, so it may see a signal that came after the hook.
        if (hook != nullptr && load.isVolatile())
            hook->clone()->insertAfter(&load);
    }

    void visit_store(StoreInst& store) {
        Value* value = store.getValueOperand();
        Value* pointer = store.getPointerOperand();
        Value* bytes = bytes_of(value->getType());
        if (!store.isSimple()) {
            access(store, Operation::AtomicWrite, pointer, bytes, store.getAlign());
        } else if (const std::optional<Value*> site =
                       site_for(store, Operation::Write, pointer, bytes, store.getAlign())) {
            if (Value* bits = bits_of(value)) {
                call(hooks::write, {*site, address_of(pointer), bytes, bits});
            } else {
                Value* spare = Builder(&function_.getEntryBlock().front()).CreateAlloca(value->getType());
                builder_.CreateStore(value, spare);
                call(hooks::copy, {*site, address_of(pointer), bytes, address_of(spare)});
            }
        }
    }

    void visit_memory_function(MemIntrinsic& function) {
        Value* bytes = builder_.CreateZExt(function.getLength(), builder_.getInt64Ty());
        auto* copy = dyn_cast<MemTransferInst>(&function);
        if (copy != nullptr)
            access(function, Operation::Read, copy->getRawSource(), bytes, copy->getSourceAlign().valueOrOne(),
                   isa<ConstantInt>(bytes) && cast<ConstantInt>(bytes)->getZExtValue() < 16 &&
                       copy->getSourceAlign().valueOrOne() < 8);
        Value* target = function.getRawDest();
        const auto site = site_for(function, Operation::Write, target, bytes, function.getDestAlign().valueOrOne());
        if (site && copy != nullptr) {
            call(hooks::copy, {*site, address_of(target), bytes, address_of(copy->getRawSource())});
        } else if (site) {
            Value* pattern = builder_.CreateMul(bits_of(cast<MemSetInst>(function).getValue()),
                                                builder_.getInt64(0x0101010101010101));
            call(hooks::write, {*site, address_of(target), bytes, pattern});
        }
    }

    void visit_call(CallInst& original) {
        const auto site = [&] { return builder_.getInt32(facts_.add_site(original, Operation::Other)); };
        if (is_call_to(original, symbols::barrier) || is_call_to(original, symbols::barrier_count)) {
            call(hooks::arrive, {site()});
            builder_.SetInsertPoint(original.getNextNode());
            call(hooks::depart, {});
        } else if (is_call_to(original, symbols::ballot) || is_call_to(original, symbols::match) ||
                   is_call_to(original, symbols::shuffle)) {
            visit_warp_operation(original, site());
        } else if (is_call_to(original, symbols::allocate)) {
            Value* address = call(hooks::allocate, {original.getArgOperand(0)}, builder_.getInt64Ty());
            replacements_.emplace_back(&original, builder_.CreateIntToPtr(address, original.getType()));
        } else if (is_call_to(original, symbols::release)) {
            replacements_.emplace_back(&original,
                                       call(hooks::release, {site(), address_of(original.getArgOperand(0))}));
        } else if (original.isLifetimeStartOrEnd()) {
            // Without these, no two locals share an address.
            original.eraseFromParent();
        }
    }

    // What a lane gets from one that takes no part is undefined, and correct code may ask for it and drop it.
    void visit_warp_operation(CallInst& operation, Value* site) {
        call(hooks::meet, {site, operation.getArgOperand(0)});
        builder_.SetInsertPoint(operation.getNextNode());
        Value* lanes = call(hooks::part, {}, builder_.getInt32Ty());
        for (const Use* use : shuffle_uses_.lookup(&operation)) {
            auto* user = cast<Instruction>(use->getUser());
            const auto* merge = dyn_cast<PHINode>(user);
            builder_.SetInsertPoint(merge != nullptr ? merge->getIncomingBlock(*use)->getTerminator() : user);
            call(hooks::use_shuffle, {site, lanes, operation.getArgOperand(2)});
        }
    }

    static void find_real_uses(const Instruction& value, SmallSetVector<const Use*, 2>& uses) {
        for (const Use& use : value.uses()) {
            if (const auto& user = cast<Instruction>(*use.getUser()); only_repacks(user))
                find_real_uses(user, uses);
            else
                uses.insert(&use);
        }
    }

    // For a read or an atomic. Null if it is to a local.
    CallInst* access(Instruction& place, Operation operation, Value* pointer, Value* bytes, Align alignment,
                     bool may_be_padding = false) {
        const std::optional<Value*> site = site_for(place, operation, pointer, bytes, alignment, may_be_padding);
        if (!site)
            return nullptr;
        return call(operation == Operation::Read ? hooks::read : hooks::atomic, {*site, address_of(pointer), bytes});
    }

    // Nothing for a local, which no other thread sees: this checks its bounds, and that is all it needs.
    std::optional<Value*> site_for(Instruction& place, Operation operation, Value* pointer, Value* bytes,
                                   Align alignment, bool may_be_padding = false) {
        Value* object = facts_.object_of(pointer);
        const auto site = [&] {
            return builder_.getInt32(facts_.add_site(place, operation, object, alignment, may_be_padding));
        };
        if (!CheckFacts::is_local(object))
            return site();
        APInt offset(64, 0);
        const auto* count = dyn_cast<ConstantInt>(bytes);
        if (count == nullptr || pointer->stripAndAccumulateConstantOffsets(layout(), offset, true) != object ||
            offset.isNegative() || offset.getZExtValue() + count->getZExtValue() > facts_.bytes_of(*object))
            call(hooks::local, {site(), builder_.CreateSub(address_of(pointer), address_of(object)), bytes});
        return std::nullopt;
    }

    // Null for a value that is no scalar of up to 64 bits.
    Value* bits_of(Value* value) {
        Type* type = value->getType();
        if (type->isPointerTy())
            return address_of(value);
        const std::uint64_t width = type->getPrimitiveSizeInBits();
        if (width == 0 || width > 64)
            return nullptr;
        return builder_.CreateZExt(builder_.CreateBitCast(value, builder_.getIntNTy(width)), builder_.getInt64Ty());
    }

    const DataLayout& layout() const { return function_.getParent()->getDataLayout(); }
    Value* bytes_of(Type* type) { return builder_.getInt64(layout().getTypeStoreSize(type)); }
    Value* address_of(Value* pointer) { return builder_.CreatePtrToInt(pointer, builder_.getInt64Ty()); }

    CallInst* call(StringRef hook, ArrayRef<Value*> arguments, Type* result = nullptr) {
        SmallVector<Value*> all{thread_};
        append_range(all, arguments);
        return call_function(builder_, hook, result != nullptr ? result : builder_.getVoidTy(), all);
    }

    Function& function_;
    CheckFacts& facts_;
    const Locations& copies_;
    SmallPtrSet<const Instruction*, 4> peeks_;
    DenseMap<const Instruction*, SmallSetVector<const Use*, 2>> shuffle_uses_;
    std::vector<std::pair<Instruction*, Value*>> replacements_;
    Builder builder_;
    Value* thread_ = nullptr;
};

void declare_locals(Function& function, Instruction& thread, const CheckFacts& facts) {
    Builder builder(function.getContext());
    const auto declare = [&](Value& local, Instruction& after, Value* count) {
        builder.SetInsertPoint(after.getNextNode());
        Value* bytes =
            builder.CreateMul(builder.CreateZExt(count, builder.getInt64Ty()), builder.getInt64(facts.bytes_of(local)));
        call_function(builder, hooks::declare_local, builder.getVoidTy(),
                      {&thread, builder.CreatePtrToInt(&local, builder.getInt64Ty()), bytes});
    };
    for (Instruction* instruction : instructions_of(function))
        if (auto* local = dyn_cast<AllocaInst>(instruction))
            declare(*local, local->getParent() == thread.getParent() && local->comesBefore(&thread) ? thread : *local,
                    local->getArraySize());
    for (Argument& parameter : function.args())
        if (parameter.hasByValAttr())
            declare(parameter, thread, builder.getInt64(1));
}

void declare_variables(ArrayRef<GlobalVariable*> variables, Instruction& thread, CheckFacts& facts) {
    if (variables.empty())
        return;
    Instruction* rest = thread.getNextNode();
    Builder builder(rest);
    Value* is_first = builder.CreateIsNotNull(call_function(builder, hooks::is_first, builder.getInt32Ty(), {&thread}));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_first, rest, false));
    for (GlobalVariable* variable : variables)
        call_function(builder, hooks::declare, builder.getVoidTy(),
                      {&thread, builder.getInt32(facts.origin_of(*variable)),
                       builder.CreatePtrToInt(variable, builder.getInt64Ty())});
}

Value* thread_number(Builder& builder) {
    Value* number = builder.getInt32(0);
    for (const unsigned axis : {2, 1, 0}) {
        number = builder.CreateMul(number, read_special(builder, along(Special::BlockSize, axis)));
        number = builder.CreateAdd(number, read_special(builder, along(Special::ThreadIndex, axis)));
    }
    return number;
}

// Leaves every local of fixed size at the top, where splitting the block will not part them from the entry.
Instruction& start_of_code(Function& function) {
    BasicBlock& entry = function.getEntryBlock();
    for (Instruction& instruction : make_early_inc_range(drop_begin(entry)))
        if (const auto* local = dyn_cast<AllocaInst>(&instruction); local != nullptr && local->isStaticAlloca())
            instruction.moveBefore(&entry.front());
    return *entry.getFirstNonPHIOrDbgOrAlloca();
}

} // namespace

void instrument(Function& kernel, const Target& target) {
    llvm::Module& module = *kernel.getParent();
    // Inlining and dissolving locals lead each access back to its array, and give each barrier one caller.
    target.run_passes(module, "function(mem2reg)");
    choose_inlining(kernel, false);
    target.run_passes(module, "always-inline,globaldce");
    const Locations copies = locations_of_copies(module);
    target.run_passes(module, "function(sroa<preserve-cfg>,early-cse,sroa<preserve-cfg>,adce),globaldce");

    std::vector<GlobalVariable*> variables;
    for (GlobalVariable& variable : module.globals())
        if (variable.isConstantUsed() && variable.getValueType()->isSized())
            variables.push_back(&variable);
    const bool has_unchecked_calls = calls_through_pointers(module);
    std::vector<Function*> functions{&kernel};
    for (Function& function : module)
        if (!has_unchecked_calls && !function.isDeclaration() && &function != &kernel)
            functions.push_back(&function);

    CheckFacts facts(kernel);
    std::vector<CallInst*> threads;
    for (Function* function : functions) {
        const std::vector<Instruction*> instructions = instructions_of(*function);
        Builder builder(&start_of_code(*function));
        threads.push_back(function == &kernel
                              ? call_function(builder, hooks::enter, builder.getPtrTy(),
                                              {ConstantPointerNull::get(builder.getPtrTy()), thread_number(builder)})
                              : call_function(builder, hooks::thread, builder.getPtrTy(), {}));
        FunctionInstrumenter(*function, facts, copies).run(instructions, threads.back());
    }
    for (CallInst* thread : threads)
        if (facts.has_unknown_origins())
            declare_locals(*thread->getFunction(), *thread, facts);
    declare_variables(variables, *threads.front(), facts);
    threads.front()->setArgOperand(0, facts.finish(has_unchecked_calls));
}

} // namespace cudafy::emulator
