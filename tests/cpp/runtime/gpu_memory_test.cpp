#include "gpu_fixture.h"

#include <numeric>
#include <thread>

namespace cudafy {
namespace {

std::vector<int> counting(int length) {
    std::vector<int> values(length);
    std::iota(values.begin(), values.end(), 1);
    return values;
}

TEST_F(Gpu, LargeCopiesOfOddSizesRoundTrip) {
    // The first copies are the driver's, and the rest are staged.
    for (const int length : {9'999'937, 9'999'937, (2 << 20) / 4, 3'000'001}) {
        const std::vector<int> values = counting(length);
        const cudafy_array data = upload(values);
        EXPECT_TRUE(download(data, length) == values) << length;
        ASSERT_OK(cudafy_array_free(gpu_, data));
    }
    EXPECT_EQ(mock::state().blocking_uploads, 1);
}

TEST_F(Gpu, SmallUploadsReuseTheirBufferOnlyOnceItIsRead) {
    const std::vector<int> values = counting(3'000'000);
    const cudafy_array data = allocate(static_cast<int>(values.size()));
    std::size_t done = 0;
    for (std::size_t copy = 0; done < values.size(); ++copy) {
        const std::size_t length = std::min(copy % 300 == 299 ? 16'384 : 1 + copy * 37 % 5000, values.size() - done);
        std::vector<int> part(&values[done], &values[done] + length);
        ASSERT_OK(cudafy_copy_to_device(gpu_, data, done, part.data(), length, CUDAFY_BLOCKING));
        done += length;
        if (copy % 400 == 399)
            EXPECT_EQ(download(data, 3), (std::vector{1, 2, 3}));
    }
    EXPECT_LT(mock::state().blocking_uploads, 64);
    EXPECT_TRUE(download(data, static_cast<int>(values.size())) == values);
}

TEST_F(Gpu, UploadOfPinnedMemoryComesAfterTheCopyThatFillsIt) {
    const cudafy_array source = upload({7});
    const cudafy_array target = allocate(1);
    for (int copy = 0; copy < 100; ++copy)
        download(source, 1);
    void* pinned = nullptr;
    ASSERT_OK(cudafy_pinned_allocate(gpu_, sizeof(int), &pinned));
    ASSERT_OK(cudafy_copy_from_device(gpu_, source, 0, pinned, 1, 2));
    ASSERT_OK(cudafy_copy_to_device(gpu_, target, 0, pinned, 1, CUDAFY_BLOCKING));
    EXPECT_EQ(download(target, 1), std::vector{7});
}

TEST_F(Gpu, UploadOfPinnedMemoryComesAfterTheKernelThatFillsIt) {
    const cudafy_array target = allocate(1);
    for (int copy = 0; copy < 100; ++copy)
        download(target, 1);
    void* pinned = nullptr;
    ASSERT_OK(cudafy_pinned_allocate(gpu_, sizeof(int), &pinned));
    declare("fill", {});
    mock::state().kernels["fill"] = [&](const auto&) { *static_cast<int*>(pinned) = 7; };
    *static_cast<int*>(pinned) = 0;
    ASSERT_OK(launch("fill"));
    ASSERT_OK(cudafy_copy_to_device(gpu_, target, 0, pinned, 1, CUDAFY_BLOCKING));
    EXPECT_EQ(download(target, 1), std::vector{7});
}

TEST_F(Gpu, LargeCopyComesAfterQueuedWork) {
    const int length = 9'000'000;
    const cudafy_array data = upload(counting(length));
    ASSERT_OK(cudafy_array_clear(gpu_, data, 0, length, 3));
    EXPECT_TRUE(download(data, length) == std::vector<int>(length));
}

TEST_F(Gpu, PoolGivesMemoryBackWhenAnAllocationNeedsIt) {
    const int most = mock::memory_size / 4 * 3 / 4;
    ASSERT_OK(cudafy_array_free(gpu_, allocate(most)));
    ASSERT_EQ(mock::state().pooled_bytes, 0U);
    ASSERT_OK(cudafy_array_free(gpu_, allocate(most)));
    ASSERT_GT(mock::state().pooled_bytes, 0U);
    std::uint64_t free = 0;
    std::uint64_t total = 0;
    ASSERT_OK(cudafy_device_memory(gpu_, &free, &total));
    EXPECT_EQ(free, total);
    EXPECT_NE(allocate(most), 0U);
}

TEST_F(Gpu, SurvivesRunningOutOfMemory) {
    const cudafy_shape huge = ints(mock::memory_size / 4 + 1);
    cudafy_array none = 0;
    EXPECT_TRUE(fails_with(cudafy_array_allocate(gpu_, &huge, &none), "CUDA_ERROR_OUT_OF_MEMORY"));
    EXPECT_EQ(download(upload({4, 5}), 2), (std::vector{4, 5}));
}

TEST_F(Gpu, WorksAndClosesOnThreadsWithoutAContext) {
    cudafy_array data = 0;
    std::thread([&] { data = upload(counting(1'000'000)); }).join();
    std::thread([&] { EXPECT_EQ(download(data, 2), (std::vector{1, 2})); }).join();
    std::thread([&] { EXPECT_OK(cudafy_timer_start(gpu_)); }).join();
    std::thread([&] { cudafy_device_close(gpu_); }).join();
    EXPECT_EQ(mock::state().live_objects, 0);
    EXPECT_TRUE(fails_with(cudafy_synchronize(gpu_, 0), "disposed"));
}

TEST_F(Gpu, StagedCopiesShareABufferInStreamOrder) {
    void* staging = nullptr;
    ASSERT_OK(cudafy_pinned_allocate(gpu_, 8, &staging));
    const std::vector first{1, 2};
    const std::vector second{3, 4};
    std::vector<int> back(4);
    const cudafy_array data = allocate(4);
    ASSERT_OK(cudafy_stage_to_device(gpu_, data, 0, first.data(), 2, 1, staging));
    ASSERT_OK(cudafy_stage_to_device(gpu_, data, 2, second.data(), 2, 1, staging));
    ASSERT_OK(cudafy_stage_from_device(gpu_, data, 0, &back[2], 2, 1, staging));
    ASSERT_OK(cudafy_stage_from_device(gpu_, data, 2, back.data(), 2, 1, staging));
    EXPECT_EQ(back, std::vector<int>(4));
    ASSERT_OK(cudafy_synchronize(gpu_, 1));
    EXPECT_EQ(back, (std::vector{3, 4, 1, 2}));
    EXPECT_TRUE(
        fails_with(cudafy_stage_to_device(gpu_, data, 0, back.data(), 3, 1, staging), "pinned host memory has 8"));
}

TEST_F(Gpu, OverlappingCopiesMoveInBothDirections) {
    const int length = 5'000'000;
    for (const auto& [from, to] : {std::pair{0, 3}, std::pair{3, 0}}) {
        std::vector<int> expected = counting(length);
        const cudafy_array data = upload(expected);
        ASSERT_OK(cudafy_copy_between(gpu_, data, from, gpu_, data, to, length - 3, CUDAFY_BLOCKING));
        std::memmove(&expected[to], &expected[from], (length - 3) * sizeof(int));
        EXPECT_TRUE(download(data, length) == expected);
        ASSERT_OK(cudafy_array_free(gpu_, data));
    }
}

TEST_F(Gpu, CopiesToASecondGpuAndToAnEmulator) {
    const cudafy_array source = upload({7, 8, 9});
    for (const cudafy_device_kind kind : {CUDAFY_DEVICE_CUDA, CUDAFY_DEVICE_EMULATOR}) {
        cudafy_device* peer = nullptr;
        cudafy_array target = 0;
        const cudafy_shape shape = ints(2);
        std::vector<int> back(2);
        ASSERT_OK(cudafy_device_open_exactly(kind, 1, &peer));
        ASSERT_OK(cudafy_array_allocate(peer, &shape, &target));
        EXPECT_EQ(cudafy_peer_set_access(gpu_, peer, 1) == CUDAFY_OK, kind == CUDAFY_DEVICE_CUDA);
        ASSERT_OK(cudafy_copy_between(gpu_, source, 1, peer, target, 0, 2, CUDAFY_BLOCKING));
        ASSERT_OK(cudafy_copy_from_device(peer, target, 0, back.data(), 2, CUDAFY_BLOCKING));
        EXPECT_EQ(back, (std::vector{8, 9}));
        EXPECT_TRUE(fails_with(cudafy_array_free(gpu_, target), "another device"));
        cudafy_device_free(peer);
    }
}

TEST_F(Gpu, BadIdsAndNullPointersAreErrors) {
    cudafy_device* none = nullptr;
    EXPECT_TRUE(fails_with(cudafy_device_open_exactly(CUDAFY_DEVICE_CUDA, 2, &none), "from 0 to 1"));
    EXPECT_TRUE(fails_with(cudafy_synchronize(nullptr, 0), "'device' is null"));
    EXPECT_TRUE(fails_with(cudafy_array_allocate(gpu_, nullptr, nullptr), "is null"));
    EXPECT_TRUE(fails_with(cudafy_copy_to_device(gpu_, allocate(1), 0, nullptr, 1, 0), "null"));
    EXPECT_TRUE(fails_with(cudafy_copy_to_device(gpu_, allocate(1), INT64_MAX, &none, 2, 0), "Out of range"));
}

} // namespace
} // namespace cudafy
