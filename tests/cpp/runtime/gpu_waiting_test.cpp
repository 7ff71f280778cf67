// What other threads can do while one waits for a GPU, and how to wait with no thread.
#include "abi/device_bridge.h"
#include "gpu_fixture.h"

#include <future>
#include <thread>

namespace cudafy {
namespace {

void count(void* calls) {
    ++*static_cast<int*>(calls);
}

TEST_F(Gpu, ACopyThatWaitsHoldsNoLockAndKeepsItsArray) {
    // MinGW's latch can miss a notification.
    std::promise<void> running;
    std::promise<void> may_end;
    declare("slow", {});
    mock::state().kernels["slow"] = [&](const auto&) {
        running.set_value();
        may_end.get_future().wait();
    };
    const cudafy_array data = upload({4, 5});
    const std::size_t used = mock::state().used_bytes;
    ASSERT_OK(launch("slow"));

    std::thread copier([&] { EXPECT_EQ(download(data, 2), (std::vector{4, 5})); });
    running.get_future().wait();
    EXPECT_OK(cudafy_array_free(gpu_, data));
    EXPECT_EQ(mock::state().used_bytes, used);
    may_end.set_value();
    copier.join();

    ASSERT_OK(cudafy_synchronize(gpu_, 0));
    EXPECT_LT(mock::state().used_bytes, used);
}

TEST_F(Gpu, TellsWhenItIsIdleWithoutBeingWaitedFor) {
    int calls = 0;
    declare("work", {});
    mock::state().kernels["work"] = [&](const auto&) { EXPECT_EQ(calls, 0); };
    ASSERT_OK(launch("work", {}, 3));
    const int waits = mock::state().waits;
    ASSERT_OK(cudafy_bridge_when_idle(gpu_, count, &calls));
    EXPECT_EQ(mock::state().waits, waits);
    EXPECT_EQ(calls, 0);
    // The mock does nothing until something waits.
    ASSERT_OK(cudafy_synchronize(gpu_, 0));
    EXPECT_EQ(calls, 1);
}

TEST_F(Gpu, IsIdleAfterACrashToo) {
    constexpr int illegal_address = 700;
    int calls = 0;
    ASSERT_OK(cudafy_bridge_when_idle(gpu_, count, &calls));
    mock::state().sticky_error = illegal_address;
    EXPECT_EQ(cudafy_synchronize(gpu_, 0), CUDAFY_ERROR_HOST);
    EXPECT_EQ(calls, 1);
}

} // namespace
} // namespace cudafy
