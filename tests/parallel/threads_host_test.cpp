// The CPU back end's threads beside other processes, in containers and in forked children.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <future>
#include <latch>
#include <map>
#include <optional>
#include <thread>

#include <vespid/parallel/detail/cpu/contention.hpp>
#include <vespid/parallel/detail/cpu/cores.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/streams/replay.hpp>

#include "forked_child.hpp"
#include "scratch_folder.hpp"

namespace vespid::test {
namespace {

std::optional<int> quota_given(const std::map<std::string, std::string>& files) {
  const scratch_folder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
    root.write(name, text);
  }
  return detail::cpu_quota(root / ".");
}

TEST(cpu_quota, is_the_tightest_above_the_process_in_version_2) {
  EXPECT_EQ(quota_given({}), std::nullopt);
  EXPECT_EQ(
      quota_given({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}),
      std::nullopt);
  EXPECT_EQ(
      quota_given({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "20000 100000\n"}}),
      1);
  EXPECT_EQ(quota_given({{"proc/self/cgroup", "0::/pod:1/box\n"},
                         {"sys/fs/cgroup/pod:1/cpu.max", "250000 100000\n"},
                         {"sys/fs/cgroup/pod:1/box/cpu.max", "800000 100000\n"},
                         {"sys/fs/cgroup/other/cpu.max", "100000 100000\n"}}),
            3);
}

TEST(cpu_quota, is_found_in_version_1_where_a_container_sees_only_its_own_group) {
  const auto with_quota = [](const char* quota) {
    return quota_given({{"proc/self/cgroup", "5:cpuset:/docker/ab\n4:cpu,cpuacct:/docker/ab\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota},
                        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n"}});
  };
  EXPECT_EQ(with_quota("200000\n"), 4);
  EXPECT_EQ(with_quota("-1\n"), std::nullopt);
}

template <class Work>
auto with_threads(int threads, Work work) {
  return std::async(std::launch::async,
                    [&] {
                      set_cpu_threads(threads);
                      return work();
                    })
      .get();
}

TEST(cpu_threads, are_chosen_for_the_calling_thread_alone) {
  const int usual = cpu_threads();
  EXPECT_EQ(with_threads(usual + 3, cpu_threads), usual + 3);
  EXPECT_EQ(cpu_threads(), usual);
  EXPECT_THROW(set_cpu_threads(0), invalid_input);
}

TEST(cpu_threads, visit_each_index_once_even_in_nested_loops) {
  for (const int threads : {1, 2, 7}) {
    with_threads(threads, [] {
      for (std::size_t count = 0; count < 200; ++count) {
        std::vector<int> visits(count * 3);
        detail::parallel_for(count, 1, [&](std::size_t i) {
          detail::parallel_for(3, 1, [&](std::size_t j) { ++visits[(3 * i) + j]; });
        });
        ASSERT_THAT(visits, testing::Each(1));
      }
    });
  }
}

TEST(cpu_threads, stay_within_a_loops_own_limit) {
  std::thread([] {
    set_cpu_threads(4);
    const auto linger = [](std::size_t /*begin*/, std::size_t /*end*/) {
      EXPECT_LT(detail::thread_number(), 2);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    };
    detail::share_stretches(20, 1, linger, 2);
  }).join();
}

TEST(resize_large, keeps_the_old_values_and_adds_zeros) {
  std::vector<int> values{7, 8, 9};
  std::vector<int> expected = values;
  for (const std::size_t count : {detail::huge_page + 1, std::size_t{2}, std::size_t{5000}}) {
    detail::resize_large(values, count);
    expected.resize(count);
    EXPECT_TRUE(values == expected) << count;
  }
}

TEST(cpu_threads, hand_a_workers_exception_to_the_caller_and_go_on) {
  with_threads(3, [] {
    std::atomic<bool> worker_has_come = false;
    const auto fail_on_workers = [&] {
      if (detail::thread_number() == 0) return worker_has_come.wait(false);
      worker_has_come = true;
      worker_has_come.notify_all();
      throw error("from a worker");
    };
    EXPECT_THROW(detail::share_work(3, fail_on_workers), error);
    std::atomic<int> runs = 0;
    detail::run_on_team(3, [&] { ++runs; });
    EXPECT_EQ(runs, 3);
  });
}

// It counts CPU time, which a busy machine can only lower.
TEST(cpu_threads, sleep_through_a_long_wait) {
  with_threads(2, [] {
    detail::team_barrier barrier(detail::start_team(2));
    const std::clock_t before = std::clock();
    detail::run_on_team(2, [&] {
      if (detail::thread_number() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(200));
      barrier.wait();
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 10);
  });
}

TEST(team_meter, rests_a_team_that_achieves_no_more_than_one_thread_and_tries_it_again) {
  using std::chrono::milliseconds;
  const detail::spin_clock::time_point now(std::chrono::hours(1));
  detail::team_meter meter;
  meter.count_run(now, milliseconds(20), milliseconds(35));
  EXPECT_FALSE(meter.prefers_one_thread(now));
  meter.count_run(now, milliseconds(6), milliseconds(3));
  EXPECT_FALSE(meter.prefers_one_thread(now)) << "One short run may just have been unlucky.";
  meter.count_run(now, milliseconds(6), milliseconds(6));
  EXPECT_TRUE(meter.prefers_one_thread(now + milliseconds(100)));
  EXPECT_FALSE(meter.prefers_one_thread(now + std::chrono::seconds(1)));
}

template <class Call>
bool is_refused_for_the_fork(Call call) try {
  call();
  return false;
} catch (const error& refusal) {
  return std::string_view(refusal.what()).starts_with("a forked child cannot use");
}

TEST(forked_child, is_refused_a_lock_that_a_missing_thread_holds) {
  detail::fork_aware_mutex held;
  detail::fork_aware_mutex unheld;
  std::latch is_held(1);
  std::latch has_forked(1);
  const std::jthread holder([&] {
    const std::scoped_lock lock(held);
    is_held.count_down();
    has_forked.wait();
  });
  is_held.wait();
  EXPECT_TRUE(holds_in_forked_child([&] {
    const std::scoped_lock lock(unheld);
    return is_refused_for_the_fork([&] { held.lock(); });
  }));
  has_forked.count_down();
}

TEST(forked_child, is_refused_its_parents_replay_and_can_drop_it) {
  const scratch_folder folder;
  std::string updates;
  for (int i = 0; i < 1000; ++i) updates += "+ " + std::to_string(i) + " 5000\n";
  std::optional<replay> stream(
      std::in_place, std::filesystem::path(folder.write("updates.txt", updates)),
      replay_options{.batches = {.size = 1}, .building = {.device = device::cpu()}});
  ASSERT_TRUE(stream->next());
  EXPECT_TRUE(holds_in_forked_child([&] {
    const bool refused = is_refused_for_the_fork([&] { stream->next(); });
    stream.reset();
    return refused;
  }));
  while (stream->next()) {
  }
  EXPECT_EQ(stream->current().num_edges(), 1000);
}

}  // namespace
}  // namespace vespid::test
