#include "engine/block_scheduler.h"

#include "engine/worker.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace cudafy::emulator {
namespace {

template <typename Visit>
void for_each_lane(std::uint32_t lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1)
        visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

} // namespace

void BlockScheduler::prepare(Entry entry, const std::byte* arguments, std::byte* stacks, std::size_t stack_bytes) {
    entry_ = entry;
    arguments_ = arguments;
    stack_bytes_ = stack_bytes;
    threads_.clear();
    for (std::uint32_t z = 0; z < context_.block_size[2]; ++z)
        for (std::uint32_t y = 0; y < context_.block_size[1]; ++y)
            for (std::uint32_t x = 0; x < context_.block_size[0]; ++x)
                threads_.push_back({.index = {x, y, z}});
    warps_.resize((threads_.size() + warp_size - 1) / warp_size);
    free_stacks_.clear();
    for (std::size_t i = threads_.size() + 1; i-- > 0;)
        free_stacks_.push_back(stacks + i * stack_bytes);
}

void BlockScheduler::run_block() {
    for (std::size_t warp = 0; warp < warps_.size(); ++warp) {
        const std::size_t count = std::min<std::size_t>(threads_.size() - warp * warp_size, warp_size);
        const std::uint32_t lanes = ~0U >> (warp_size - count);
        warps_[warp] = {.live = lanes, .ready = lanes};
    }
    warp_ = 0;
    barrier_sum_ = 0;
    stalled_rounds_ = 0;
    switch_to(next_thread(), &caller_);
}

void BlockScheduler::run_threads() {
    BlockScheduler& self = Worker::current().scheduler();
    for (;;) {
        self.entry_(&self.context_, self.arguments_, self.context_.shared, nullptr);
        std::byte* stack = self.running_->stack;
        self.retire();
        Thread* next = self.next_thread();
        if (next == nullptr || next->continuation != nullptr) {
            self.free_stacks_.push_back(stack);
            Continuation unused = nullptr;
            self.switch_to(next, &unused);
        }
        next->stack = stack;
        self.enter(*next);
    }
}

void BlockScheduler::exit_thread() {
    // The stack is still in use, so it goes where the next thread will not take it from.
    free_stacks_.push_back(running_->stack);
    std::swap(free_stacks_.back(), free_stacks_[free_stacks_.size() - 2]);
    retire();
    Continuation unused = nullptr;
    switch_to(next_thread(), &unused);
    __builtin_unreachable();
}

void BlockScheduler::retire() {
    running_->continuation = nullptr;
    warps_[warp_].live &= ~(1U << context_.lane);
    stalled_rounds_ = 0;
    complete_meetings(warp_, false);
}

void BlockScheduler::enter(Thread& thread) {
    running_ = &thread;
    context_.thread_index = thread.index;
    context_.lane = (&thread - threads_.data()) % warp_size;
    context_.stack_limit = thread.stack + stack_reserve;
}

void BlockScheduler::switch_to(Thread* thread, Continuation* paused) {
    if (thread != nullptr) {
        if (thread->continuation == nullptr) {
            thread->stack = free_stacks_.back();
            free_stacks_.pop_back();
            thread->continuation = start_fiber<run_threads>(thread->stack, stack_bytes_);
        }
        enter(*thread);
    }
    switch_fiber(paused, thread != nullptr ? thread->continuation : caller_);
}

void BlockScheduler::pause_in(std::uint32_t Warp::* set) {
    warps_[warp_].*set |= 1U << context_.lane;
    pause();
}

void BlockScheduler::pause() {
    if (Thread* next = next_thread(); next != running_)
        switch_to(next, &running_->continuation);
}

BlockScheduler::Thread* BlockScheduler::next_thread() {
    for (;;) {
        Warp& warp = warps_[warp_];
        if (warp.ready != 0) {
            Thread& thread = lane(warp_, std::countr_zero(warp.ready));
            warp.ready &= warp.ready - 1;
            return &thread;
        }
        if (warp.asking != 0) {
            answer_active_masks();
        } else if (++warp_ == warps_.size()) {
            warp_ = 0;
            if (!start_round())
                return nullptr;
        }
    }
}

bool BlockScheduler::start_round() {
    const auto any = [&](std::uint32_t Warp::* set) {
        return std::ranges::any_of(warps_, [&](const Warp& warp) { return warp.*set != 0; });
    };
    const auto release = [&](std::uint32_t Warp::* set) {
        for (Warp& warp : warps_)
            warp.ready = std::exchange(warp.*set, 0);
    };
    if (any(&Warp::yielded)) {
        on_stall_(++stalled_rounds_);
        release(&Warp::yielded);
    } else if (any(&Warp::meeting)) {
        // The masks name lanes that will never come. A GPU might hang; going on is more use.
        for (std::size_t warp = 0; warp < warps_.size(); ++warp)
            complete_meetings(warp, true);
    } else if (any(&Warp::at_barrier)) {
        barrier_result_ = std::exchange(barrier_sum_, 0);
        release(&Warp::at_barrier);
    } else {
        return false;
    }
    return true;
}

void BlockScheduler::yield() {
    pause_in(&Warp::yielded);
}

int BlockScheduler::barrier(int count) {
    barrier_sum_ += count;
    pause_in(&Warp::at_barrier);
    return barrier_result_;
}

std::uint32_t BlockScheduler::meet(WarpOperation operation, std::uint32_t mask, std::uint64_t value,
                                   std::uint32_t source_lane) {
    Thread& self = *running_;
    Warp& warp = warps_[warp_];
    self.operation = operation;
    self.mask = mask;
    self.value = value;
    self.source_lane = source_lane;
    warp.meeting |= 1U << context_.lane;
    if ((mask & warp.live & ~warp.meeting) == 0) {
        const std::uint32_t partners = partners_of(warp_, self);
        if ((mask & warp.live & ~partners) == 0)
            complete_meeting(warp_, partners);
    }
    pause();
    return self.result;
}

std::uint32_t BlockScheduler::partners_of(std::size_t warp, const Thread& thread) {
    std::uint32_t partners = 0;
    for_each_lane(warps_[warp].meeting, [&](std::uint32_t index) {
        const Thread& other = lane(warp, index);
        if (other.mask == thread.mask && other.operation == thread.operation)
            partners |= 1U << index;
    });
    return partners;
}

void BlockScheduler::complete_meetings(std::size_t warp, bool even_if_incomplete) {
    for (std::uint32_t waiting = warps_[warp].meeting; waiting != 0;) {
        const Thread& first = lane(warp, std::countr_zero(waiting));
        const std::uint32_t partners = partners_of(warp, first);
        if (even_if_incomplete || (first.mask & warps_[warp].live & ~partners) == 0)
            complete_meeting(warp, partners);
        waiting &= ~partners;
    }
}

void BlockScheduler::complete_meeting(std::size_t warp, std::uint32_t lanes) {
    const Thread& first = lane(warp, std::countr_zero(lanes));
    const std::uint32_t members = lanes & first.mask;
    const auto members_where = [&](auto holds) {
        std::uint32_t result = 0;
        for_each_lane(members,
                      [&](std::uint32_t index) { result |= holds(lane(warp, index).value) ? 1U << index : 0; });
        return result;
    };
    const std::uint32_t votes = members_where([](std::uint64_t value) { return value != 0; });
    for_each_lane(lanes, [&](std::uint32_t index) {
        Thread& thread = lane(warp, index);
        switch (thread.operation) {
        case WarpOperation::Ballot: thread.result = votes; break;
        case WarpOperation::Shuffle:
            thread.result = (lanes >> thread.source_lane & 1) != 0 ? lane(warp, thread.source_lane).value : 0;
            break;
        case WarpOperation::Match:
            thread.result = members_where([&](std::uint64_t value) { return value == thread.value; });
            break;
        }
    });
    warps_[warp].meeting &= ~lanes;
    warps_[warp].ready |= lanes;
}

std::uint32_t BlockScheduler::active_mask(int site) {
    Thread& self = *running_;
    self.value = site;
    pause_in(&Warp::asking);
    return self.result;
}

// Only the lanes at the earliest site go on, so that they can catch up with the others as a warp reconverges.
void BlockScheduler::answer_active_masks() {
    Warp& warp = warps_[warp_];
    std::uint64_t site = ~std::uint64_t{0};
    for_each_lane(warp.asking, [&](std::uint32_t index) { site = std::min(site, lane(warp_, index).value); });
    for_each_lane(warp.asking,
                  [&](std::uint32_t index) { warp.ready |= lane(warp_, index).value == site ? 1U << index : 0; });
    for_each_lane(warp.ready, [&](std::uint32_t index) { lane(warp_, index).result = warp.ready; });
    warp.asking &= ~warp.ready;
}

} // namespace cudafy::emulator
