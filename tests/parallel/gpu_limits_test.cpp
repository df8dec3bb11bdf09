// The table that kernels are checked against, beside NVIDIA's calculator and the GPU that is there.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/gpu_limits.hpp>
#include <vespid/parallel/detail/reduction/plan.hpp>

#include "test_device.hpp"

#if VESPID_WITH_CUDA
#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>
#endif

namespace vespid::detail {
namespace {

TEST(gpu_limits, refuse_a_block_that_some_gpu_cannot_run) {
  EXPECT_TRUE(runs_on_every_gpu(1024, 48 << 10));
  EXPECT_FALSE(runs_on_every_gpu(1056, 0));
  EXPECT_FALSE(runs_on_every_gpu(32, (48 << 10) + 1));
}

TEST(gpu_limits, hold_for_every_plan_of_a_reduction) {
  std::mt19937 random(1);
  const auto up_to = [&](std::uint32_t most) { return 1 + std::uint32_t(random() % most); };
  for (int round = 0; round < 200'000; ++round) {
    const reduction_sizes sizes{.rows = up_to(120),
                                .columns = up_to(40),
                                .width = up_to(200),
                                .notes = up_to(40) - 1,
                                .cell_bytes = up_to(16),
                                .element_bytes = up_to(8),
                                .finding_bytes = most_finding_bytes};
    ASSERT_LE(plan_reduction(sizes, 32).shared_bytes, most_reduction_bytes) << round;
  }
}

#if VESPID_WITH_CUDA
TEST(gpu_limits, agree_with_the_occupancy_calculator) {
  for (const multiprocessor& gpu : shipped_gpus) {
    if (gpu.architecture >= 100 && CUDART_VERSION < 12080) continue;
    cudaOccDeviceProp properties;
    properties.computeMajor = static_cast<int>(gpu.architecture / 10);
    properties.computeMinor = static_cast<int>(gpu.architecture % 10);
    properties.maxThreadsPerBlock = most_block_threads;
    properties.maxThreadsPerMultiprocessor = static_cast<int>(gpu.threads);
    properties.regsPerBlock = properties.regsPerMultiprocessor = 64 << 10;
    properties.warpSize = 32;
    properties.numSms = 1;
    properties.sharedMemPerBlock = most_block_shared_bytes;
    properties.sharedMemPerMultiprocessor = gpu.shared_bytes;
    properties.sharedMemPerBlockOptin = gpu.shared_bytes - gpu.reserved_bytes;
    properties.reservedSharedMemPerBlock = gpu.reserved_bytes;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = most_block_threads;
    kernel.numRegs = 16;
    const cudaOccDeviceState state;
    for (const int threads : {1, 32, 100, 256, 512, 1024}) {
      for (std::size_t bytes = 0; bytes <= most_block_shared_bytes; bytes += 100) {
        cudaOccResult result{};
        ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state,
                                                          threads, bytes),
                  CUDA_OCC_SUCCESS);
        ASSERT_EQ(int(gpu.blocks_that_fit(threads, bytes)), result.activeBlocksPerMultiprocessor)
            << "sm_" << gpu.architecture << ", " << threads << " threads, " << bytes << " bytes";
      }
    }
  }
}

TEST(gpu_limits, are_what_this_gpu_reports) {
  if (test::test_device().kind() != device_kind::cuda) GTEST_SKIP() << "this needs a GPU";
  cudaDeviceProp real{};
  ASSERT_EQ(cudaGetDeviceProperties(&real, test::test_device().index()), cudaSuccess);
  const unsigned architecture = real.major * 10 + real.minor;
  const multiprocessor listed = multiprocessor_of(architecture);
  if (listed.architecture != architecture) GTEST_SKIP() << "this GPU is not in the table";
  EXPECT_EQ(int(listed.threads), real.maxThreadsPerMultiProcessor);
  EXPECT_EQ(int(listed.blocks), real.maxBlocksPerMultiProcessor);
  EXPECT_EQ(listed.shared_bytes, real.sharedMemPerMultiprocessor);
  EXPECT_EQ(listed.reserved_bytes, real.reservedSharedMemPerBlock);
  EXPECT_EQ(most_block_shared_bytes, real.sharedMemPerBlock);
}
#endif

}  // namespace
}  // namespace vespid::detail
