#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include <vespid/parallel/detail/balanced_loop.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/long_list_queue.hpp>
#include <vespid/parallel/detail/ordered_loop.hpp>

namespace vespid::detail {
namespace {

using list_lengths = std::vector<std::uint32_t>;

/// No lists; only empty ones; only short ones; the most slices for their items; and a mixture with
/// lengths on both sides of a slice's, whose last group is not full.
std::vector<list_lengths> lengths_to_try(std::uint32_t slice) {
  list_lengths mixed = {slice - 1, slice, slice + 1, 2 * slice, 0, 2 * slice + 1, 40 * slice + 7};
  for (std::uint32_t i = 0; i < 100; ++i) mixed.push_back(mix(i) % (i % 9 == 0 ? 4 * slice : 6));
  return {{}, list_lengths(40, 0), list_lengths(33, slice), list_lengths(70, slice + 1), mixed};
}

/// Lists that lie end to end, with a count of visits for each item.
struct counted_lists_ref {
  std::size_t size;
  const std::uint32_t* lengths;
  const std::uint32_t* starts;
  std::uint32_t* visits;

  [[nodiscard]] VESPID_DEVICE std::uint32_t length(std::size_t list) const {
    return list < size ? lengths[list] : 0;
  }

  VESPID_DEVICE void visit(std::uint32_t list, std::uint64_t index) const {
    atomic_add(visits[starts[list] + index], 1);
  }

  /// The vote would hang, or be refused, unless whole groups called this.
  VESPID_DEVICE void visit(group lanes, std::uint32_t list, std::uint64_t index,
                           bool exists) const {
    if (any(lanes, exists) && exists) visit(list, index);
  }
};

class counted_lists {
 public:
  explicit counted_lists(const list_lengths& lengths) : lengths_(this_device(), lengths) {
    list_lengths starts(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0U);
    starts_ = {this_device(), starts};
    visits_ = make_zeros<std::uint32_t>(std::reduce(lengths.begin(), lengths.end()));
  }

  [[nodiscard]] counted_lists_ref ref() {
    return {lengths_.size(), lengths_.data(), starts_.data(), visits_.data()};
  }
  [[nodiscard]] std::size_t items() const { return visits_.size(); }

  void expect_visits(std::uint32_t times) const {
    EXPECT_EQ(visits_.to_host(), std::vector(items(), times));
  }

 private:
  device_array<std::uint32_t> lengths_;
  device_array<std::uint32_t> starts_;
  device_array<std::uint32_t> visits_;
};

/// Returns the slices that were queued, by a counter that does not start at zero.
template <std::uint32_t SliceLength>
std::vector<list_slice> visit_in_two_launches(counted_lists& counted) {
  constexpr std::size_t base = 1000;
  auto slices = make_array<list_slice>(most_slices(counted.items(), SliceLength));
  auto counter = make_filled(1, base);
  const slice_queue<SliceLength, std::size_t> queue{slices.data(), counter.data(), base};
  const counted_lists_ref lists = counted.ref();
  for_each_lane(lists.size, [=] VESPID_DEVICE(group lanes, std::size_t i) {
    const auto id = static_cast<std::uint32_t>(i);
    start_lists(lanes, queue, id, id, lists.length(i),
                [&](std::uint32_t list, std::uint64_t index, bool exists) {
                  lists.visit(lanes, list, index, exists);
                });
  });
  const std::size_t queued = counter.to_host()[0] - base;
  EXPECT_LE(queued, slices.size());
  for_each_group(queued, [=] VESPID_DEVICE(group lanes, std::size_t s) {
    const list_slice slice = queue.slices[s];
    visit_slice<SliceLength>(lanes, slice.id, lists.length(slice.id), slice.index,
                             [&](std::uint32_t list, std::uint64_t index, bool exists) {
                               lists.visit(lanes, list, index, exists);
                             });
  });
  return device_array<list_slice>(this_device(), {slices.data(), queued}).to_host();
}

template <std::uint32_t SliceLength>
void check_slice_queue() {
  for (const list_lengths& lengths : lengths_to_try(SliceLength)) {
    counted_lists lists(lengths);
    const std::vector<list_slice> slices = visit_in_two_launches<SliceLength>(lists);
    lists.expect_visits(1);
    for (std::size_t s = 0; s < slices.size(); ++s) {
      EXPECT_GT(lengths[slices[s].id], SliceLength);
      if (slices[s].index == 0) continue;
      ASSERT_GT(s, 0U);
      EXPECT_EQ(slices[s - 1].id, slices[s].id);
      EXPECT_EQ(slices[s - 1].index + 1, slices[s].index);
    }
  }
}

TEST(balanced_loop, visits_each_item_once_and_keeps_a_lists_slices_in_order) {
  check_slice_queue<5>();
  check_slice_queue<128>();
}

void visit_in_rounds(counted_lists_ref lists, unsigned rounds) {
  long_list_storage<std::uint32_t> storage;
  run_resident<char>(64, [=, queue = storage.reserve(lists.size)] VESPID_DEVICE(grid all, char&) {
    const auto visit = [&](std::uint32_t list, std::uint64_t index) { lists.visit(list, index); };
    for (unsigned round = 0; round < rounds; ++round) {
      distribute_cyclic(all, lists.size, [&](std::size_t i, bool exists) {
        queue.start(all.lanes(), static_cast<std::uint32_t>(i), exists ? lists.length(i) : 0,
                    visit);
      });
      queue.complete(all, visit);
      all.sync();
    }
  });
}

TEST(balanced_loop, a_queue_of_long_lists_serves_round_after_round_in_one_kernel) {
  for (const list_lengths& lengths : lengths_to_try(long_list_queue<std::uint32_t>::slice_length)) {
    counted_lists lists(lengths);
    visit_in_rounds(lists.ref(), 3);
    lists.expect_visits(3);
  }
}

/// Each way of distributing adds its own digit to the indices that it visits.
std::vector<std::uint32_t> digits_of_distributions(std::size_t begin, std::size_t end) {
  auto digits = make_zeros<std::uint32_t>(end);
  run_resident<char>(64, [=, out = digits.data()] VESPID_DEVICE(grid all, char&) {
    distribute_cyclic(all, end, [&](std::size_t i, bool exists) {
      if (exists) atomic_add(out[i], 1);
    });
    distribute_to_groups(all, end, [&](std::size_t i) {
      if (all.lanes().rank() == 0) atomic_add(out[i], 10);
    });
    distribute_blocked(all, begin, end, [&](std::size_t i, bool exists) {
      if (exists) atomic_add(out[i], 100);
    });
  });
  return digits.to_host();
}

TEST(grid_loops, give_each_index_to_one_lane) {
  for (const std::size_t end : {0, 1, 33, 5000}) {
    std::vector<std::uint32_t> expected(end / 3, 11);
    expected.resize(end, 111);
    EXPECT_EQ(digits_of_distributions(end / 3, end), expected);
  }
}

/// Its result tells apart any two orders of the same values.
struct append_to_hash {
  VESPID_HOST_DEVICE std::uint64_t operator()(std::uint64_t hash, std::uint64_t value) const {
    return mix(hash) + value;
  }
};

std::vector<std::uint64_t> hashes_of_slices(const list_lengths& slice_counts) {
  const device_array<std::uint32_t> counts(this_device(), slice_counts);
  const slice_table table =
      make_slice_table(counts.size(), [count = counts.data()]
                       VESPID_DEVICE(std::size_t row) { return std::size_t{count[row]}; });
  const slice_table_ref slices = table.ref();
  return tabulate<std::uint64_t>(
             counts.size(),
             [slices] VESPID_DEVICE(std::size_t row) {
               const auto value_of = [&](std::size_t slice) {
                 return slices.place_of(slice).row << 32 | slices.place_of(slice).index;
               };
               const std::uint64_t empty = 0;
               return slices.size == 0 ? empty
                                       : slices.fold(row, 0, 1, empty, value_of, append_to_hash{});
             })
      .to_host();
}

TEST(ordered_loop, folds_each_rows_slices_in_order) {
  for (const list_lengths& slice_counts : lengths_to_try(5)) {
    std::vector<std::uint64_t> expected(slice_counts.size());
    for (std::size_t row = 0; row < expected.size(); ++row) {
      for (std::uint32_t index = 0; index < slice_counts[row]; ++index) {
        expected[row] = append_to_hash{}(expected[row], row << 32 | index);
      }
    }
    EXPECT_EQ(hashes_of_slices(slice_counts), expected);
  }
}

/// The group sums the numbers below each multiple of 3. Other lanes keep a 1.
std::vector<std::size_t> sums_by_groups(std::size_t count) {
  auto sums = make_array<std::size_t>(count);
  for_each_lane(count, [count, out = sums.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    const std::size_t own =
        reduce_each_by_group(lanes, i % 3 == 0, std::size_t{1}, [&](unsigned owner) {
          const std::size_t end = lanes.shuffle(i, owner);
          std::size_t sum = 0;
          for (std::size_t k = lanes.rank(); k < end; k += group::size) sum += k;
          return reduce_lanes(lanes, sum);
        });
    if (i < count) out[i] = own;
  });
  return sums.to_host();
}

TEST(ordered_loop, a_group_reduces_for_each_lane_that_asks) {
  const std::vector<std::size_t> sums = sums_by_groups(100);
  for (std::size_t i = 0; i < sums.size(); ++i)
    EXPECT_EQ(sums[i], i % 3 == 0 ? (i * i - i) / 2 : 1);
}

}  // namespace
}  // namespace vespid::detail
