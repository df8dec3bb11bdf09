#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/graph/ids/detail/store.hpp>
#include <vespid/graph/ids/id_map.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

using position_list = std::vector<vertex_id>;
using detail::copy_to_host;
using testing::ElementsAre;

/// Ids in Arrow's layout. The bits of `form` choose device memory, and offsets of 32 bits.
class arrow_ids {
 public:
  explicit arrow_ids(const std::vector<std::int64_t>& numbers, unsigned form = 0)
      : wide_(place(form), numbers), column_(id_column::numbers(wide_)) {}

  explicit arrow_ids(const std::vector<std::string>& texts, unsigned form = 0) {
    std::string bytes = "before the slice";
    std::vector<std::int64_t> offsets{std::ssize(bytes)};
    for (const std::string& text : texts) offsets.push_back(std::ssize(bytes += text));
    bytes_ = {place(form), std::span<const char>(bytes)};
    wide_ = {place(form), offsets};
    narrow_ = {place(form), std::vector<std::int32_t>(offsets.begin(), offsets.end())};
    column_ = (form & 2) != 0 ? id_column::texts(narrow_, bytes_) : id_column::texts(wide_, bytes_);
  }

  operator id_column() const { return column_; }

 private:
  static device place(unsigned form) { return (form & 1) != 0 ? test_device() : device::cpu(); }

  device_array<std::int64_t> wide_;
  device_array<std::int32_t> narrow_;
  device_array<char> bytes_;
  id_column column_;
};

arrow_ids names(const std::vector<std::string>& texts) { return arrow_ids(texts); }

template <class Id>
constexpr id_kind kind_of_id = std::is_same_v<Id, std::string> ? id_kind::text : id_kind::number;

template <class Id>
std::vector<Id> all_ids(const id_map& map) {
  position_list positions(map.size());
  std::iota(positions.begin(), positions.end(), 0);
  const id_array ids = map.ids_at(positions);
  std::vector<std::int64_t> values = ids.values.to_host();
  if constexpr (kind_of_id<Id> == id_kind::text) {
    const std::vector<char> bytes = ids.bytes.to_host();
    std::vector<std::string> texts;
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      texts.emplace_back(bytes.begin() + values[i], bytes.begin() + values[i + 1]);
    }
    return texts;
  } else {
    return values;
  }
}

/// Id number `n` of a family. Texts share long prefixes, and hold zeros and bytes above 127.
template <class Id>
Id nth_id(std::uint64_t n, unsigned family) {
  if constexpr (kind_of_id<Id> == id_kind::text) {
    std::string text = family == 0 ? "" : "account/";
    if (family == 2) text += n % 2 == 0 ? "a long way to the east/" : "a long way to the west/";
    for (; n > 0; n /= 4) text += std::string_view("\0a\x80\xFF", 4)[(--n) % 4];
    return text;
  } else {
    using limits = std::numeric_limits<Id>;
    if (family == 0) return static_cast<Id>(n) - 20;
    if (family == 1) return static_cast<Id>(n) + (Id{5} << 40);
    return n < 2 ? (n == 0 ? limits::min() : limits::max()) : static_cast<Id>(detail::mix(n));
  }
}

template <class Id>
std::vector<Id> draw_ids(std::mt19937_64& random, std::size_t count, std::size_t distinct) {
  const unsigned family = random() % 3;
  std::vector<Id> ids(count);
  for (Id& id : ids) id = nth_id<Id>(random() % distinct, family);
  return ids;
}

template <class Id>
struct id_model {
  void add(const std::vector<Id>& rows, const std::vector<update_kind>& kinds, id_order order) {
    const std::size_t first = ids.size();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const bool inserts = kinds.empty() || kinds[row % kinds.size()] == update_kind::insert;
      if (inserts && positions.emplace(rows[row], 0).second) ids.push_back(rows[row]);
    }
    if (order == id_order::sorted) std::sort(ids.begin() + first, ids.end());
    for (std::size_t i = first; i < ids.size(); ++i) positions[ids[i]] = i;
  }

  [[nodiscard]] position_list find(const std::vector<Id>& rows) const {
    position_list found;
    for (const Id& id : rows) {
      found.push_back(positions.contains(id) ? positions.at(id) : id_map::absent);
    }
    return found;
  }

  std::vector<Id> ids;
  std::unordered_map<Id, vertex_id> positions;
};

template <class Id>
void follow_the_model(std::uint64_t seed, int batches, std::size_t most_edges) {
  std::mt19937_64 random(seed);
  id_map map(kind_of_id<Id>, test_device());
  id_model<Id> model;
  for (int batch = 0; batch < batches; ++batch) {
    SCOPED_TRACE("batch " + std::to_string(batch));
    const std::size_t edges = batch == 1 ? most_edges : random() % most_edges;
    const std::vector<Id> rows = draw_ids<Id>(random, 2 * edges, 1 + batch * most_edges / 2);
    std::vector<update_kind> kinds(random() % 2 == 0 ? edges : 0);
    for (update_kind& kind : kinds) kind = static_cast<update_kind>(random() % 2);
    const id_order order = batch % 4 == 3 ? id_order::first_seen : id_order::sorted;

    const arrow_ids sources(std::vector(rows.begin(), rows.begin() + edges), random() % 4);
    const arrow_ids targets(std::vector(rows.begin() + edges, rows.end()), random() % 4);
    const id_proposal proposal = map.propose(sources, targets, kinds, order);
    id_model<Id> after = model;
    after.add(rows, kinds, order);
    ASSERT_EQ(copy_to_host(proposal.positions()), after.find(rows));
    ASSERT_EQ(proposal.new_ids(), after.ids.size() - model.ids.size());

    if (batch % 3 != 2) {
      map.commit(proposal);
      model = after;
    }
    ASSERT_EQ(map.find(arrow_ids(rows, random() % 4)).to_host(), model.find(rows));
    ASSERT_EQ(all_ids<Id>(map), model.ids);
  }
}

template <class Id>
class id_maps : public testing::Test {
  void TearDown() override {
    detail::id_mapping::keep_hash_bits(~std::uint64_t{0});
    detail::fail_allocations_after(-1);
  }
};
using id_types = testing::Types<std::int64_t, std::string>;
TYPED_TEST_SUITE(id_maps, id_types);

TYPED_TEST(id_maps, agree_with_an_unordered_map) {
  follow_the_model<TypeParam>(1, runs_slowly() ? 6 : 40, 5);
  follow_the_model<TypeParam>(2, runs_slowly() ? 5 : 20, 300);
}

TYPED_TEST(id_maps, agree_on_batches_that_span_many_threads) {
  const bool on_gpu = test_device().kind() == device_kind::cuda;
  follow_the_model<TypeParam>(3, 2, runs_slowly() ? 3000 : (on_gpu ? 100'000 : 20'000));
}

TYPED_TEST(id_maps, tell_ids_apart_when_hashes_collide) {
  // All hashes equal; then a few first slots, with runs that meet and that wrap round the end.
  for (const std::uint64_t mask : {0ULL, 0x3ULL << 62, 0xFULL << 60, 0xFFULL << 56}) {
    detail::id_mapping::keep_hash_bits(mask);
    follow_the_model<TypeParam>(mask, runs_slowly() ? 2 : 8, 60);
  }
}

TYPED_TEST(id_maps, stay_as_they_were_when_any_allocation_fails) {
  std::mt19937_64 random(4);
  id_map map(kind_of_id<TypeParam>, test_device());
  id_model<TypeParam> model;
  for (const std::size_t count : {10, 600}) {
    std::vector<TypeParam> rows(count);
    for (TypeParam& id : rows) id = nth_id<TypeParam>(random() % count, 2);
    const arrow_ids column(rows);
    int failures = 0;
    for (;; ++failures) {
      detail::fail_allocations_after(failures);
      try {
        const id_proposal proposal = map.propose(column, id_order::sorted);
        detail::fail_allocations_after(0);
        EXPECT_NO_THROW(map.commit(proposal));
        detail::fail_allocations_after(-1);
        break;
      } catch (const out_of_memory&) {
        detail::fail_allocations_after(-1);
      }
      ASSERT_EQ(map.find(column).to_host(), model.find(rows));
      ASSERT_EQ(all_ids<TypeParam>(map), model.ids);
    }
    EXPECT_GT(failures, 5);
    model.add(rows, {}, id_order::sorted);
    EXPECT_EQ(map.find(column).to_host(), model.find(rows));
    EXPECT_EQ(all_ids<TypeParam>(map), model.ids);
  }
}

TYPED_TEST(id_maps, can_be_read_while_they_grow) {
  std::vector<TypeParam> ids(runs_slowly() ? 64 : 4096);
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = nth_id<TypeParam>(i, 1);
  id_map map(kind_of_id<TypeParam>, test_device());
  std::atomic<bool> done = false;
  std::thread reader([&] {
    for (bool was_done = false; !was_done; std::this_thread::yield()) {
      was_done = done;
      const std::vector<TypeParam> seen = all_ids<TypeParam>(map);
      EXPECT_TRUE(std::equal(seen.begin(), seen.end(), ids.begin()));
    }
  });
  for (std::size_t count = 1; count <= ids.size(); count *= 2) {
    map.commit(map.propose(arrow_ids(std::vector(ids.begin(), ids.begin() + count))));
  }
  done = true;
  reader.join();
  EXPECT_EQ(all_ids<TypeParam>(map), ids);
}

TEST(id_map, takes_a_long_column_from_the_host) {
  // A GPU gets it in several pinned pieces, of which the last is short.
  const bool on_gpu = test_device().kind() == device_kind::cuda;
  std::vector<std::int64_t> ids(on_gpu && !runs_slowly() ? 1'700'001 : 5001);
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = static_cast<std::int64_t>(detail::mix(i));
  id_map map(id_kind::number, test_device());
  map.commit(map.propose(id_column::numbers(ids)));
  EXPECT_EQ(all_ids<std::int64_t>(map), ids);
}

TEST(id_map, gives_a_graph_its_batches) {
  id_map map(id_kind::text, test_device());
  graph g({.directed = true, .device = test_device()});
  const std::vector kinds{update_kind::insert, update_kind::erase, update_kind::insert};
  const id_proposal batch =
      map.propose(names({"cy", "nobody", "bob"}), names({"ann", "cy", "cy"}), kinds);
  g.apply({.sources = batch.sources(), .targets = batch.targets(), .kinds = kinds});
  map.commit(batch);

  EXPECT_THAT(all_ids<std::string>(map), ElementsAre("ann", "bob", "cy"));
  EXPECT_EQ(g.id_bound(), 3);
  const id_array targets = map.ids_at(g.to_coo().targets);
  EXPECT_THAT(map.find(targets).to_host(), ElementsAre(2, 0));
}

TEST(id_map, commits_only_its_latest_proposal_and_only_as_far_as_asked) {
  id_map map(id_kind::text, test_device());
  id_map other(id_kind::text, test_device());
  const id_proposal stale = map.propose(names({"dropped"}));
  const id_proposal latest = map.propose(names({"c", "bb", "aaa"}));
  EXPECT_THROW(map.commit(stale), invalid_input);
  EXPECT_THROW(other.commit(latest), invalid_input);
  map.commit(latest, 2);
  map.commit(latest, 2);
  map.commit(map.propose(names({"dddd", "aaa"})));
  EXPECT_THAT(all_ids<std::string>(map), ElementsAre("c", "bb", "dddd", "aaa"));
}

TEST(id_map, refuses_bad_input_by_its_cause) {
  const std::string longest(max_id_length, 'x');
  id_map map(id_kind::text, test_device());
  map.commit(map.propose(names({"", longest})));
  const auto refused = [](const char* cause) {
    return testing::ThrowsMessage<invalid_input>(testing::HasSubstr(cause));
  };

  for (const device where : {device::cpu(), test_device()}) {
    const device_array<char> bytes(where, std::span<const char>("abcdef", 6));
    const auto check = [&](const std::vector<std::int64_t>& offsets, const char* cause) {
      const device_array<std::int64_t> placed(where, offsets);
      const id_column ids = id_column::texts(placed, bytes);
      EXPECT_THAT([&] { return map.propose(names({"new"}), ids); }, refused(cause));
      EXPECT_THAT([&] { return map.find(ids); }, refused(cause));
    };
    check({0, 2, 7}, "1 has the offsets 2 and 7, which overrun the 6 bytes");
    check({-1, 2}, "overrun");
    check({0, std::numeric_limits<std::int64_t>::max(), 3}, "overrun");
    check({0, 4, 2, 6}, "go backwards");
    check({0, 5, 3}, "go backwards");
    check({4, std::numeric_limits<std::int64_t>::min()}, "go backwards");
  }
  const std::vector<std::int64_t> numbers{1};
  const std::vector<update_kind> kinds(2);
  EXPECT_THAT([&] { return map.propose(names({"a", longest + "x"})); },
              refused("id 1 has 65537 bytes"));
  EXPECT_THAT([&] { return map.propose(id_column::numbers(numbers)); }, refused("holds texts"));
  EXPECT_THAT([&] { return map.propose(names({"a"}), names({"b"}), kinds); }, refused("2 kinds"));
  EXPECT_THAT([&] { return map.ids_at(position_list{1, 2}); }, refused("position 2 is past"));
  EXPECT_THAT(all_ids<std::string>(map), ElementsAre("", longest));
}

}  // namespace
}  // namespace vespid::test
