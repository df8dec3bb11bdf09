// What Vespid leaves on a GPU, as the driver sees it: contexts and cached memory.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <random>
#include <thread>
#include <vector>

#include <vespid/algorithms/components.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/allocator.hpp>
#include <vespid/parallel/capabilities.hpp>
#include <vespid/parallel/detail/cuda/driver.hpp>
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>

namespace vespid::test {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

bool has_context(int gpu) {
  unsigned flags = 0;
  int is_open = 0;
  detail::driver().primary_context_state(detail::driver_device(gpu), &flags, &is_open);
  return is_open != 0;
}

vertex_id components_of_a_star(device where) {
  // The arrays are large enough to be uploaded through pinned memory.
  std::vector<vertex_id> leaves(1 << 19);
  std::iota(leaves.begin(), leaves.end(), 0);
  const std::vector<vertex_id> hubs(leaves.size(), 0);
  return connected_components(graph(edge_batch{hubs, leaves}, {.device = where})).count;
}

/// Each check runs in a new process, in which no GPU has a context yet.
class gpu_contexts : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

bool choosing_and_using_the_cpu_open_none() {
  const graph_options defaults;
  return defaults.device == device::cuda(0) && !find_capabilities().gpus.empty() &&
         components_of_a_star(device::cpu()) == 1 && (release_cached_memory(), !has_context(0));
}

TEST_F(gpu_contexts, are_not_opened_by_choosing_a_device_or_by_the_cpu) {
  EXPECT_EXIT(std::exit(choosing_and_using_the_cpu_open_none() ? 0 : 1), testing::ExitedWithCode(0),
              "");
}

bool second_gpu_leaves_the_first_alone() {
  vertex_id count = 0;
  std::thread([&] { count = components_of_a_star(device::cuda(1)); }).join();
  return count == 1 && components_of_a_star(device::cuda(1)) == 1 && !has_context(0) &&
         device::automatic() == device::cuda(0) && cudaSetDevice(1) == cudaSuccess &&
         device::automatic() == device::cuda(1) && !has_context(0);
}

TEST_F(gpu_contexts, stay_off_gpu_0_when_another_is_used) {
  if (detail::gpu_count() < 2) GTEST_SKIP() << "It needs two GPUs.";
  EXPECT_EXIT(std::exit(second_gpu_leaves_the_first_alone() ? 0 : 1), testing::ExitedWithCode(0),
              "");
}

// This is how a device_scope reaches a GPU that is not the current one.
bool works_in_a_pushed_context() {
  CUcontext left = nullptr;
  return detail::driver().push_context(detail::primary_context(0)) == CUDA_SUCCESS &&
         components_of_a_star(device::cuda(0)) == 1 &&
         detail::driver().pop_context(&left) == CUDA_SUCCESS && left == detail::primary_context(0);
}

TEST_F(gpu_contexts, can_be_opened_by_the_driver_before_the_runtime) {
  EXPECT_EXIT(std::exit(works_in_a_pushed_context() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(gpu_copies, lead_from_one_gpus_pool_to_anothers) {
  // With one GPU, the peer copy is at least tried within it.
  const device other = device::cuda(detail::gpu_count() - 1);
  const std::vector<int> values{3, 1, 4, 1, 5};
  const device_array<int> first(device::cuda(0), values);
  EXPECT_EQ(device_array<int>(other, first).to_host(), values);
  device_array<int> second(other, values.size());
  detail::copy_between_gpus(other, second.data(), first.device(), first.data(), sizeof(int) * 5);
  EXPECT_EQ(second.to_host(), values);
}

TEST(gpu_copies, bring_each_byte_and_no_other_through_pageable_and_pinned_memory) {
  constexpr std::size_t room = 7 * mebibyte;
  std::vector<unsigned char> noise(room);
  std::ranges::generate(noise, std::minstd_rand(1));
  const detail::device_scope gpu(device::cuda(0));
  device_array<unsigned char> on_gpu(device::cuda(0), room);
  std::vector<unsigned char> pageable(room);
  const detail::cuda_block pinned = detail::make_pinned_block(room);

  for (unsigned char* const host : {pageable.data(), static_cast<unsigned char*>(pinned.get())}) {
    for (const std::size_t bytes :
         {mebibyte - 1, mebibyte, 2 * mebibyte, (2 * mebibyte) + 1, 4 * mebibyte, room - 5}) {
      std::vector<unsigned char> expected(room);
      std::copy_n(noise.begin(), bytes, expected.begin() + 3);

      std::ranges::copy(noise, host);
      gpu->fill_bytes(on_gpu.data(), 0, room);
      gpu->copy(on_gpu.data() + 3, host, bytes);
      ASSERT_EQ(cudaMemcpy(host, on_gpu.data(), room, cudaMemcpyDefault), cudaSuccess);
      EXPECT_TRUE(std::equal(host, host + room, expected.begin())) << bytes << " bytes up";

      std::fill_n(host, room, 0);
      gpu->copy(on_gpu.data(), noise.data(), room);
      gpu->copy(host + 3, on_gpu.data(), bytes);
      EXPECT_TRUE(std::equal(host, host + room, expected.begin())) << bytes << " bytes down";
    }
  }
}

TEST(gpu_copies, wait_for_the_callers_stream_on_the_cpu) {
  cudaStream_t work = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking), cudaSuccess);
  std::vector<vertex_id> targets{0};
  const auto write_late = [](void* target) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    *static_cast<vertex_id*>(target) = 9;
  };
  cudaLaunchHostFunc(work, write_late, targets.data());
  graph g({.device = device::cpu()});
  g.insert_edges(std::vector<vertex_id>{0}, targets, {}, work);
  EXPECT_EQ(g.id_bound(), 10);
  cudaStreamDestroy(work);
}

/// These compare the free memory of the whole GPU, so no other process may be using it.
class gpu_cache : public testing::Test {
 protected:
  void SetUp() override {
    components_of_a_star(gpu);  // Kernels take memory when they are loaded.
    release_cached_memory();
    cudaMemGetInfo(&free_at_first, &total);
    if (free_at_first < total / 4 * 3) GTEST_SKIP() << "Something else is using the GPU.";
  }

  [[nodiscard]] std::size_t taken() const {
    std::size_t free_now = 0;
    std::size_t all = 0;
    cudaMemGetInfo(&free_now, &all);
    return free_at_first - std::min(free_now, free_at_first);
  }

  void use_and_free(std::size_t bytes) const { const device_array<std::byte> scratch(gpu, bytes); }

  void drop_a_graph_and_then_its_result() const {
    std::optional<graph> g(std::in_place, graph_options{.device = gpu});
    std::optional<graph> snapshot = g->snapshot();
    std::optional<device_array<std::byte>> result(std::in_place, gpu, total / 16);
    use_and_free(total / 8);
    g.reset();
    EXPECT_GE(taken(), total / 8);
    snapshot.reset();
    EXPECT_LE(taken(), total / 16 + 384 * mebibyte);
    result.reset();
    EXPECT_LE(taken(), 384 * mebibyte);
  }

  device gpu = device::cuda();
  std::size_t free_at_first = 0;
  std::size_t total = 0;
};

TEST_F(gpu_cache, keeps_freed_memory_until_it_is_asked_for) {
  use_and_free(total / 8);
  EXPECT_GE(taken(), total / 8 - 64 * mebibyte);
  release_cached_memory();
  EXPECT_LE(taken(), 64 * mebibyte);
}

TEST_F(gpu_cache, stays_under_a_quarter_of_the_gpu) {
  const device_array<std::byte> in_use(gpu, total / 8);
  use_and_free(total / 2);
  EXPECT_LE(taken(), total / 8 + total / 4 + 128 * mebibyte);
}

// Other tests keep graphs alive, so this one runs in a new process.
TEST_F(gpu_cache, goes_with_the_last_graph_and_its_results) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((drop_a_graph_and_then_its_result(), std::exit(HasFailure() ? 1 : 0)),
              testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace vespid::test
