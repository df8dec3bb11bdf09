#include <vespid/datasets/detail/labels/label_order.hpp>

#include <algorithm>
#include <numeric>
#include <span>

#include <vespid/datasets/detail/for_each_part.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/parallel_sort.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t many_entries = std::size_t{1} << 14;

struct sort_entry {
  std::uint64_t key;  // Never against the labels' order, so that only ties need look at the text.
  std::uint32_t list;
  vertex_id index;
};

std::uint64_t key_of_integer(std::string_view label) {
  if (label.starts_with('-')) {
    const std::uint64_t size = natural_value(label.substr(1));
    return size == not_natural ? 0 : (std::uint64_t{1} << 60) - size;
  }
  // The length, and then the first digits.
  constexpr std::size_t longest_told_apart = 31;
  if (label.size() > longest_told_apart) return not_natural;
  return std::uint64_t{1} << 63 | label.size() << 58 | natural_value(label.substr(0, 17));
}

std::uint64_t key_of_name(std::string_view label) {
  std::uint64_t key = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    key = key << 8 | (i < label.size() ? static_cast<unsigned char>(label[i]) : 0U);
  }
  return key;
}

// What all of some labels have in common.
struct likeness {
  std::string_view start;
  bool integers = true;

  void narrow_to(std::string_view other_start, bool other_integers) {
    start = {start.begin(), std::ranges::mismatch(start, other_start).in1};
    integers = integers && other_integers;
  }
};

likeness likeness_of(const std::vector<text_list>& lists, bool use_threads) {
  likeness all{(*std::ranges::max_element(lists, {}, &text_list::size))[0]};
  std::vector<likeness> of_list(lists.size(), all);
  for_each_part(lists.size(), use_threads, [&](std::size_t list) {
    likeness found = all;
    for (std::size_t i = 0; i < lists[list].size(); ++i) {
      found.narrow_to(lists[list][i], found.integers && is_integer(lists[list][i]));
    }
    of_list[list] = found;
  });
  for (const likeness& found : of_list) all.narrow_to(found.start, found.integers);
  return all;
}

text_list gather(const std::vector<text_list>& lists, std::span<const sort_entry> entries,
                 std::vector<std::vector<vertex_id>>& ranks) {
  text_list all;
  resize_large(all.ends, entries.size());
  for (const text_list& list : lists) ranks.emplace_back(list.size());
  parallel_for(entries.size(), many_entries, [&](std::size_t rank) {
    const sort_entry entry = entries[rank];
    ranks[entry.list][entry.index] = static_cast<vertex_id>(rank);
    all.ends[rank] = lists[entry.list][entry.index].size();
  });
  std::partial_sum(all.ends.begin(), all.ends.end(), all.ends.begin());
  resize_large(all.bytes, all.ends.back());
  parallel_for(entries.size(), many_entries, [&](std::size_t rank) {
    std::ranges::copy(lists[entries[rank].list][entries[rank].index], &all.bytes[all.start(rank)]);
  });
  return all;
}

}  // namespace

ascending_texts rank_texts(const std::vector<text_list>& lists,
                           std::vector<std::vector<vertex_id>>& ranks) {
  std::vector<std::size_t> starts{0};
  for (const text_list& list : lists) starts.push_back(starts.back() + list.size());
  const bool use_threads = starts.back() > many_entries;
  const likeness shared = likeness_of(lists, use_threads);

  std::vector<sort_entry> entries;
  resize_large(entries, starts.back());
  for_each_part(lists.size(), use_threads, [&](std::size_t list) {
    for (vertex_id i = 0; i < lists[list].size(); ++i) {
      const std::string_view label = lists[list][i];
      entries[starts[list] + i] = {.key = shared.integers
                                              ? key_of_integer(label)
                                              : key_of_name(label.substr(shared.start.size())),
                                   .list = static_cast<std::uint32_t>(list),
                                   .index = i};
    }
  });
  parallel_sort(entries, [&](const sort_entry& a, const sort_entry& b) {
    if (a.key != b.key) return a.key < b.key;
    return label_precedes(lists[a.list][a.index], lists[b.list][b.index], shared.integers);
  });
  return {.texts = gather(lists, entries, ranks), .all_integers = shared.integers};
}

}  // namespace vespid::detail
