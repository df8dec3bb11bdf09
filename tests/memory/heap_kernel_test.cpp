// One suite for the six Ouroboros allocators.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include <vespid/memory/heap.hpp>

#include "test_device.hpp"

namespace vespid::detail {
namespace {

// A block starts with its own size, and the rest of it follows from that and its address.
using block = std::uint32_t*;

VESPID_DEVICE std::uint32_t pattern(block words, std::uint32_t i) {
  return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(words) * 31 + i);
}

struct workload {
  std::uint64_t seed = 0;
  std::uint32_t bytes = 0;  // Of every new block; 0 for a mixture.
  bool allocates = true;
  bool scatters = false;  // Whether threads take each other's places.

  [[nodiscard]] VESPID_DEVICE std::uint32_t words_for(std::size_t i) const {
    const std::uint64_t random = mix(seed + i);
    const unsigned doublings = random % 64 == 0 ? 13 : random / 64 % 8;
    return bytes > 0 ? bytes / 4 : 1 + (random >> 32) % (1U << doublings);
  }
};

// Each lane swaps a new block into a place, and checks and frees the one that was there. Half of
// the groups call together, and in the others each lane calls by itself. Returns the damage found.
template <class Ref>
std::uint32_t churn(Ref heap, device_array<block>& blocks, std::size_t steps, workload work) {
  auto damage = make_zeros<std::uint32_t>(1);
  const std::size_t places = blocks.size();
  for_each_lane(steps, [=, place = blocks.data(),
                        damaged = damage.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    const bool together = i / group::size % 2 == 0;
    const bool allocates = i < steps && work.allocates && (!work.scatters || mix(~i) % 4 != 0);
    const std::uint32_t words = allocates ? work.words_for(i) : 0;
    auto* own = static_cast<block>(together    ? heap.allocate(lanes, words * sizeof(std::uint32_t))
                                   : allocates ? heap.allocate(words * sizeof(std::uint32_t))
                                               : nullptr);
    for (std::uint32_t k = 0; own != nullptr && k < words; ++k)
      own[k] = k == 0 ? words : pattern(own, k);

    if (i < steps) {
      own = atomic_exchange<acquire_release>(place[work.scatters ? mix(i) % places : i], own);
    }
    for (std::uint32_t k = 1; own != nullptr && k < own[0]; ++k) {
      if (own[k] != pattern(own, k)) atomic_add(*damaged, 1);
    }
    if (together) {
      heap.free(lanes, own);
    } else if (own != nullptr) {
      heap.free(own);
    }
  });
  return damage.to_host()[0];
}

// The bytes in the blocks, after checking that they are aligned and that no two overlap.
std::size_t live_bytes(const device_array<block>& blocks) {
  const auto words =
      tabulate<std::uint32_t>(blocks.size(), [place = blocks.data()] VESPID_DEVICE(std::size_t i) {
        return place[i] == nullptr ? 0 : place[i][0];
      }).to_host();
  const auto starts = blocks.to_host();
  std::vector<std::pair<std::uintptr_t, std::size_t>> spans;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (words[i] > 0) spans.emplace_back(reinterpret_cast<std::uintptr_t>(starts[i]), 4 * words[i]);
  }
  std::sort(spans.begin(), spans.end());
  std::size_t total = 0;
  std::uintptr_t end = 0;
  for (const auto& [start, bytes] : spans) {
    if (start % 16 != 0 || start < end) {
      ADD_FAILURE() << "a block is misaligned, or overlaps another";
      break;
    }
    end = start + bytes;
    total += bytes;
  }
  return total;
}

template <heap_manager Manager, heap_queue Queue>
struct variant {
  using heap = vespid::heap<Manager, Queue>;
  static constexpr bool reclaims_by_itself = Manager == heap_manager::chunk;
};

template <class Variant>
class heaps : public testing::Test {
 protected:
  static constexpr std::size_t heap_bytes = std::size_t{3} << 20;

  void free_all(device_array<block>& blocks) {
    EXPECT_EQ(churn(heap.ref(), blocks, blocks.size(), {.allocates = false}), 0U);
    EXPECT_EQ(heap.used_bytes(), 0U);
  }

  // Asks for more than there is, frees it all, and returns how much it got.
  std::size_t fill_and_empty(std::uint32_t bytes) {
    auto blocks = make_zeros<block>(heap_bytes / bytes + 1);
    EXPECT_EQ(churn(heap.ref(), blocks, blocks.size(), {.bytes = bytes}), 0U);
    const std::size_t got = live_bytes(blocks);
    EXPECT_EQ(heap.used_bytes(), got);
    free_all(blocks);
    return got;
  }

  // Stirs a new heap, and returns the least that its blocks held after any round.
  std::size_t churn_and_empty(std::size_t bytes) {
    heap = typename Variant::heap(bytes);
    auto blocks = make_zeros<block>(3000);
    std::size_t least = bytes;
    for (std::uint64_t round = 0; round < 3; ++round) {
      SCOPED_TRACE(round);
      EXPECT_EQ(churn(heap.ref(), blocks, 15000, {.seed = round << 32, .scatters = true}), 0U);
      const std::size_t used = heap.used_bytes();
      const std::size_t live = live_bytes(blocks);
      EXPECT_LE(live, used);
      least = std::min(least, live);
      if (round == 1) heap.reclaim();
      EXPECT_EQ(heap.used_bytes(), used);
    }
    free_all(blocks);
    return least;
  }

  typename Variant::heap heap{heap_bytes};
};

using enum heap_manager;
using enum heap_queue;
using variants =
    testing::Types<variant<page, standard>, variant<page, virtualized_array>,
                   variant<page, virtualized_list>, variant<chunk, standard>,
                   variant<chunk, virtualized_array>, variant<chunk, virtualized_list>>;
TYPED_TEST_SUITE(heaps, variants);

TYPED_TEST(heaps, blocks_survive_while_others_come_and_go) {
  EXPECT_GT(this->churn_and_empty(std::size_t{48} << 20), 100'000U);
}

// Lanes that call by themselves form groups by chance, and it takes many tries for two such groups
// of one warp to meet.
TYPED_TEST(heaps, blocks_survive_again_and_again) {
  if (this_device() == device::cpu()) GTEST_SKIP() << "only a GPU's lanes meet by chance";
  for (int tries = 0; tries < (test::runs_slowly() ? 2 : 30) && !this->HasFailure(); ++tries) {
    this->churn_and_empty(std::size_t{48} << 20);
  }
}

// On a GPU all threads ask at once, for twice what there is, so chance decides how much stays.
TYPED_TEST(heaps, blocks_survive_in_a_heap_that_runs_out) {
  this->churn_and_empty(this->heap_bytes);
}

TYPED_TEST(heaps, can_be_filled_emptied_and_filled_with_another_size) {
  for (const std::uint32_t bytes : {64, 4096, 256, 40960, 8192}) {
    const bool is_run = bytes > chunk_bytes;
    if (!TypeParam::reclaims_by_itself || is_run) this->heap.reclaim();
    const std::size_t got = this->fill_and_empty(bytes);
    EXPECT_GT(got, this->heap_bytes / 2) << bytes;
    EXPECT_GE(this->fill_and_empty(bytes), got) << bytes;
  }
}

TYPED_TEST(heaps, every_hole_can_hold_a_run_of_chunks_again) {
  constexpr std::uint32_t bytes = 2 * chunk_bytes;
  const auto ref = this->heap.ref();
  auto blocks = make_zeros<block>(this->heap_bytes / bytes);
  churn(ref, blocks, blocks.size(), {.bytes = bytes});
  std::vector<block> sorted = blocks.to_host();
  std::erase(sorted, nullptr);
  std::sort(sorted.begin(), sorted.end());
  std::vector<block> every_other;
  for (std::size_t i = 0; i < sorted.size(); i += 2) every_other.push_back(sorted[i]);

  device_array<block> holes(this_device(), every_other);
  churn(ref, holes, holes.size(), {.allocates = false});
  this->heap.reclaim();
  churn(ref, holes, holes.size(), {.bytes = bytes});
  EXPECT_GT(holes.size(), 50U);
  EXPECT_EQ(live_bytes(holes), holes.size() * bytes);
}

TYPED_TEST(heaps, a_block_larger_than_the_heap_is_refused) {
  EXPECT_EQ(this->fill_and_empty(1 << 30), 0U);
  EXPECT_EQ(this->fill_and_empty(2 << 20), 2U << 20);
}

void allocate_by_turns(heap<>& even, heap<>& odd, std::size_t blocks) {
  for_each(blocks, [first = even.ref(), second = odd.ref()] VESPID_DEVICE(std::size_t i) {
    const heap_ref<> own = i % 2 == 0 ? first : second;
    void* const block = own.allocate(64);
    if (i % 4 < 2) own.free(block);
  });
}

TEST(heap, neighboring_threads_may_use_different_heaps) {
  heap<> even(min_heap_bytes);
  heap<> odd(min_heap_bytes);
  allocate_by_turns(even, odd, 4000);
  EXPECT_EQ(even.used_bytes(), 1000U * 64);
  EXPECT_EQ(odd.used_bytes(), 1000U * 64);
}

TEST(heap, impossible_sizes_are_refused) {
  EXPECT_THROW(heap<>(1000), invalid_input);
  EXPECT_THROW(heap<>(max_heap_bytes + 1), invalid_input);
}

TEST(size_class, is_the_smallest_that_holds_the_block) {
  for (std::uint32_t units = 1; units < (1U << 31); units += 1 + units / 997) {
    const size_class kind = size_class::holding(units);
    ASSERT_GE(kind.units(), units);
    ASSERT_TRUE(kind.index() == 0 || size_class(kind.index() - 1).units() < units);
    ASSERT_LE(kind.pages() * kind.units(), kind.chunks() * chunk_units);
    ASSERT_LT(kind.index(), size_class::count_within(kind.chunks()));
  }
}

}  // namespace
}  // namespace vespid::detail
