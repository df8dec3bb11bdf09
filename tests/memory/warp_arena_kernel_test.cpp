#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <vespid/memory/warp_arena.hpp>

#include "test_device.hpp"

namespace vespid::detail {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr unsigned blocks_per_round = 6;
constexpr unsigned rounds = 3;

struct findings {
  std::uint32_t served;
  std::uint32_t refused;
  std::uint32_t misaligned;
  std::uint32_t overwritten;
};

/// A block in which every word says who owns it, so that any overlap shows.
struct marked_block {
  std::uint64_t* words = nullptr;
  std::size_t bytes = 0;
  std::uint64_t mark = 0;

  VESPID_DEVICE void write(findings& found) const {
    if (bytes == 0 && words == nullptr) return;
    atomic_add(words == nullptr || bytes == 0 ? found.refused : found.served, 1);
    if (reinterpret_cast<std::uintptr_t>(words) % 16 != 0) atomic_add(found.misaligned, 1);
    for (std::size_t i = 0; words != nullptr && i < bytes / 8; ++i) words[i] = mark;
  }

  VESPID_DEVICE void check(findings& found) const {
    for (std::size_t i = 0; words != nullptr && i < bytes / 8; ++i) {
      if (words[i] != mark) atomic_add(found.overwritten, 1);
    }
  }
};

/// Mostly small. Some are 0, and some are about the size of a superblock, or several.
VESPID_DEVICE std::size_t drawn_size(std::uint64_t draw) {
  const std::size_t fine = draw >> 32;
  if (draw % 64 == 0) return 8136 + fine % 10 * 8;
  if (draw % 64 == 1) return fine % 3000 * 8;
  return draw % 4 == 2 ? 0 : fine % 60 * 8;
}

/// Each lane takes blocks by allocate(bytes), and checks them once it has them all.
template <class Arena, class Allocate>
VESPID_DEVICE void churn(const Arena& arena, std::size_t lane, findings& found, Allocate allocate) {
  for (unsigned round = 0; round < rounds; ++round) {
    arena.tidy_up();
    marked_block blocks[blocks_per_round];
    for (unsigned i = 0; i < blocks_per_round; ++i) {
      const std::uint64_t mark = mix((lane * rounds + round) * blocks_per_round + i);
      const std::size_t bytes = drawn_size(mark);
      blocks[i] = {static_cast<std::uint64_t*>(allocate(bytes)), bytes, mark};
      blocks[i].write(found);
    }
    pause();
    for (const marked_block& block : blocks) block.check(found);
  }
}

enum class usage : std::uint8_t { whole_warp, diverged_members, subsets };

findings stress(heap<>& memory, usage how, std::size_t lane_count) {
  auto found_array = make_zeros<findings>(1);
  findings* const found = found_array.data();
  for_each_lane(lane_count, [=, heap = memory.ref()] VESPID_DEVICE(group lanes, std::size_t i) {
    if (how == usage::subsets) {
      // Gaps among the members, and two arenas whose lanes may well meet in one call.
      if (mix(i) % 3 == 0) return;
      for (std::size_t party = 0; party < 2; ++party) {
        if (i % 2 != party) continue;
        const warp_arena arena(heap);
        churn(arena, i, *found, [&](std::size_t bytes) { return arena.allocate(bytes); });
      }
      return;
    }
    const warp_arena arena(lanes, heap);
    churn(arena, i, *found, [&](std::size_t bytes) -> void* {
      if (how == usage::whole_warp) return arena.allocate(bytes);
      for (std::size_t delay = bytes / 8 % 3; delay > 0; --delay) pause();
      return bytes == 0 ? nullptr : arena.allocate(bytes);
    });
  });
  return found_array.to_host()[0];
}

class warp_arena_stress : public testing::TestWithParam<usage> {};

TEST_P(warp_arena_stress, blocks_never_overlap_and_nothing_leaks) {
  heap<> memory(256 * mebibyte);
  const findings found = stress(memory, GetParam(), test::runs_slowly() ? 512 : 8192);
  EXPECT_GT(found.served, 4000U);
  EXPECT_EQ(found.refused, 0U);
  EXPECT_EQ(found.misaligned, 0U);
  EXPECT_EQ(found.overwritten, 0U);
  EXPECT_EQ(memory.used_bytes(), 0U);
}

// Members that have diverged form groups by chance, and it takes many tries for two to meet.
TEST_P(warp_arena_stress, stays_sound_again_and_again) {
  if (this_device() == device::cpu()) GTEST_SKIP() << "only a GPU's lanes meet by chance";
  for (int tries = 0; tries < (test::runs_slowly() ? 4 : 60); ++tries) {
    heap<> memory(256 * mebibyte);
    ASSERT_EQ(stress(memory, GetParam(), 8192).overwritten, 0U);
    ASSERT_EQ(memory.used_bytes(), 0U);
  }
}

TEST_P(warp_arena_stress, a_crowded_heap_stays_sound) {
  heap<> memory(min_heap_bytes);
  const findings found = stress(memory, GetParam(), test::runs_slowly() ? 512 : 8192);
  EXPECT_GT(found.served, 0U);
  EXPECT_EQ(found.overwritten, 0U);
  EXPECT_EQ(memory.used_bytes(), 0U);
}

INSTANTIATE_TEST_SUITE_P(each_usage, warp_arena_stress,
                         testing::Values(usage::whole_warp, usage::diverged_members,
                                         usage::subsets));

/// How many blocks of `bytes` one lane gets before a null, in each round.
std::vector<std::uint32_t> blocks_until_full(heap<>& memory, std::size_t bytes) {
  auto counts = make_zeros<std::uint32_t>(rounds);
  for_each(1, [=, heap = memory.ref(), count = counts.data()] VESPID_DEVICE(std::size_t) {
    const warp_arena arena(heap);
    for (unsigned round = 0; round < rounds; ++round) {
      while (arena.allocate(bytes) != nullptr) ++count[round];
      arena.tidy_up();
    }
  });
  return counts.to_host();
}

TEST(warp_arena, fills_the_heap_and_fills_it_again_after_tidying_up) {
  heap<> memory(4 * mebibyte);
  const auto counts = blocks_until_full(memory, 1000);
  EXPECT_GT(counts[0], 3000U);
  EXPECT_EQ(counts, std::vector(rounds, counts[0]));
  EXPECT_EQ(memory.used_bytes(), 0U);
}

TEST(warp_arena, gives_null_for_nothing_and_for_too_much) {
  heap<> memory(min_heap_bytes);
  for (const std::size_t bytes :
       {std::size_t{0}, min_heap_bytes, max_heap_bytes, std::numeric_limits<std::size_t>::max()}) {
    EXPECT_EQ(blocks_until_full(memory, bytes), std::vector(rounds, 0U)) << bytes;
  }
  EXPECT_EQ(memory.used_bytes(), 0U);
}

/// Leaves `spare` chunks, 0 or 1.
void take_every_chunk(heap<>& memory, unsigned spare) {
  for_each(1, [spare, heap = memory.ref()] VESPID_DEVICE(std::size_t) {
    void* const first = heap.allocate(chunk_bytes);
    while (heap.allocate(chunk_bytes) != nullptr) {
    }
    heap.free(spare > 0 ? first : nullptr);
  });
}

TEST(warp_arena, lanes_go_on_in_the_first_superblock_when_no_other_is_to_be_had) {
  heap<> memory(min_heap_bytes);
  take_every_chunk(memory, 1);
  const std::size_t used = memory.used_bytes();
  const findings found = stress(memory, usage::diverged_members, 32);
  EXPECT_GT(found.served, 50U);
  EXPECT_GT(found.refused, 0U);
  EXPECT_EQ(found.overwritten, 0U);
  EXPECT_EQ(memory.used_bytes(), used);
}

TEST(warp_arena, gives_null_if_it_could_not_start) {
  heap<> memory(min_heap_bytes);
  take_every_chunk(memory, 0);
  const std::size_t used = memory.used_bytes();
  const findings found = stress(memory, usage::whole_warp, 64);
  EXPECT_EQ(found.served, 0U);
  EXPECT_GT(found.refused, 0U);
  EXPECT_EQ(memory.used_bytes(), used);
}

VESPID_HOST_DEVICE std::uint32_t amount_of(unsigned lane) {
  return lane % 4 == 1 ? 0 : mix(lane) % 512;
}

/// The lanes add to three counters. Returns what each lane got, and then the counters.
std::vector<std::uint64_t> add_to_three_counters() {
  auto results = make_zeros<std::uint64_t>(group::size + 3);
  for_each_group(1, [out = results.data()] VESPID_DEVICE(group lanes, std::size_t) {
    const unsigned lane = lanes.rank();
    out[lane] = add_in_order(lanes, out[group::size + lane % 3], amount_of(lane));
  });
  return results.to_host();
}

TEST(warp_arena, lanes_that_add_together_get_adjacent_stretches) {
  std::vector<std::uint64_t> expected(group::size + 3);
  for (unsigned lane = 0; lane < group::size; ++lane) {
    std::uint64_t& counter = expected[group::size + lane % 3];
    expected[lane] = std::exchange(counter, counter + amount_of(lane));
  }
  EXPECT_EQ(add_to_three_counters(), expected);
}

}  // namespace
}  // namespace vespid::detail
