#include <vespid/datasets/detail/labels/label_interner.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <string>
#include <utility>

#include <vespid/datasets/detail/for_each_part.hpp>
#include <vespid/datasets/detail/labels/label_order.hpp>
#include <vespid/datasets/detail/large_arrays.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

using token_arrays = std::initializer_list<std::span<vertex_id>>;

constexpr std::size_t table_count = label_interner::table_count;
constexpr vertex_id first_listed = label_interner::first_listed_token;
constexpr vertex_id most_in_table = (no_vertex - first_listed) / table_count;
constexpr std::size_t worth_threads = std::size_t{1} << 16;

template <class Visit>
void for_each_token(token_arrays arrays, Visit visit) {
  for (const std::span<vertex_id> tokens : arrays) {
    parallel_for(tokens.size(), worth_threads, [&, tokens](std::size_t i) { visit(tokens[i]); });
  }
}

// The small numbers that occur, and each one's rank among them.
class number_set {
 public:
  explicit number_set(token_arrays arrays)
      : memory_(divide_up(bound_of(arrays), 32), filling::sparse) {
    if (words_.empty()) return;
    for_each_token(arrays, [words = words_.data()](vertex_id token) {
      if (token >= first_listed) return;
      const std::atomic_ref bits(words[token / 32].bits);
      const std::uint32_t bit = 1U << (token % 32);
      if ((bits.load(std::memory_order_relaxed) & bit) == 0) {
        bits.fetch_or(bit, std::memory_order_relaxed);
      }
    });
    for (word& next : words_) {
      if (next.bits == 0) continue;
      next.rank = size_;
      size_ += std::popcount(next.bits);
    }
  }

  [[nodiscard]] vertex_id rank(vertex_id number) const {
    const word& holder = words_[number / 32];
    return holder.rank + std::popcount(holder.bits & ((1U << (number % 32)) - 1));
  }

  [[nodiscard]] std::vector<std::uint32_t> ascending() const {
    std::vector<std::uint32_t> numbers;
    numbers.reserve(size_);
    for (std::uint32_t i = 0; i < words_.size(); ++i) {
      for (std::uint32_t bits = words_[i].bits; bits != 0; bits &= bits - 1) {
        numbers.push_back((32 * i) + std::countr_zero(bits));
      }
    }
    return numbers;
  }

 private:
  struct word {
    std::uint32_t bits = 0;
    vertex_id rank = 0;
  };

  static vertex_id bound_of(token_arrays arrays) {
    std::mutex mutex;
    vertex_id bound = 0;
    for (const std::span<vertex_id> tokens : arrays) {
      share_stretches(tokens.size(), worth_threads, [&](std::size_t begin, std::size_t end) {
        vertex_id own = 0;
        for (const vertex_id token : tokens.subspan(begin, end - begin)) {
          own = std::max(own, token < first_listed ? token + 1 : 0);
        }
        const std::scoped_lock lock(mutex);
        bound = std::max(bound, own);
      });
    }
    return bound;
  }

  zeroed_array<word> memory_;
  std::span<word> words_ = memory_.span();
  vertex_id size_ = 0;
};

label_base rank_numbers(token_arrays arrays, const number_set& set) {
  std::vector<std::uint32_t> numbers = set.ascending();
  const auto count = static_cast<vertex_id>(numbers.size());
  const std::uint32_t first = count == 0 ? 0 : numbers.front();
  if (count == 0 || numbers.back() - first == count - 1) {
    if (first != 0) for_each_token(arrays, [first](vertex_id& token) { token -= first; });
    return consecutive_labels{.first = first, .count = count};
  }
  for_each_token(arrays, [&set](vertex_id& token) { token = set.rank(token); });
  return ascending_numbers{std::move(numbers)};
}

}  // namespace

label_interner::label_interner() {
  for (std::size_t which = 0; which < table_count; ++which)
    tables_.emplace_back(name_table(memory_, which));
}

void label_interner::batch::defer(std::string_view label) {
  const auto position = static_cast<std::uint32_t>(tokens_.size());
  const name_key key(label, long_texts_);
  // Most files have a vertex's edges together.
  if (std::exchange(after_last_name_, position + 1) == position &&
      key.equals(long_texts_, last_name_, long_texts_)) {
    repeats_.push_back(position);
    return;
  }
  last_name_ = key;
  const std::uint64_t hash = key.hash(long_texts_);
  by_table_[hash >> (64 - table_bits)].push_back(
      {.key = key, .hash = static_cast<std::uint32_t>(hash), .position = position});
}

void label_interner::batch::resolve_in(name_table& table, std::size_t which) {
  std::vector<deferred>& names = by_table_[which];
  for (const deferred& name : names) table.prefetch_slot(name.hash);
  for (const deferred& name : names) {
    if (name.key.is_long()) table.prefetch_text(name.hash);
  }
  for (const deferred& name : names) {
    const vertex_id index = table.add(name.key, name.hash, long_texts_);
    if (index >= most_in_table) {
      throw invalid_input("a file may have at most 4,000,000,000 different names or large ids");
    }
    tokens_[name.position] = static_cast<vertex_id>(first_listed + (index * table_count) + which);
  }
  names.clear();
}

void label_interner::batch::resolve(label_interner& labels, std::vector<vertex_id>& tokens) {
  // Sleeping on a lock takes longer than all the work behind it, so at first a busy table is left
  // for later. Threads start at different tables, or they would keep meeting.
  constexpr int patient_rounds = 3;
  const std::size_t start = last_name_.hash(long_texts_);
  for (int round = 0; round <= patient_rounds; ++round) {
    for (std::size_t step = 0; step < table_count; ++step) {
      const std::size_t which = (start + step) % table_count;
      if (by_table_[which].empty()) continue;
      std::unique_lock held(labels.tables_[which].lock, std::try_to_lock);
      if (!held && round == patient_rounds) held.lock();
      if (held) resolve_in(labels.tables_[which].table, which);
    }
  }
  for (const std::uint32_t position : repeats_) tokens_[position] = tokens_[position - 1];
  repeats_.clear();
  long_texts_.clear();
  last_name_ = {};
  tokens.swap(tokens_);
  tokens_.clear();
}

vertex_labels label_interner::finish(token_arrays arrays) && {
  const number_set small(arrays);
  std::size_t names = 0;
  for (const locked_table& next : tables_) names += next.table.size();
  if (names == 0) return label_access::make(rank_numbers(arrays, small));

  std::vector<text_list> lists(table_count + 1);
  for_each_part(table_count, names > worth_threads, [&](std::size_t which) {
    lists[which] = std::move(tables_[which].table).take_texts();
  });
  for (const std::uint32_t number : small.ascending()) {
    lists.back().push_back(std::to_string(number));
  }
  std::vector<std::vector<vertex_id>> ranks;
  ascending_texts sorted = rank_texts(lists, ranks);
  for_each_token(arrays, [&](vertex_id& token) {
    const vertex_id listed = token - first_listed;
    token = token < first_listed ? ranks.back()[small.rank(token)]
                                 : ranks[listed % table_count][listed / table_count];
  });
  return label_access::make(std::move(sorted));
}

}  // namespace vespid::detail
