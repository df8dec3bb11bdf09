// The id map's work on the device. A proposal takes four steps:
//
//   1. Every row looks its id up in the map. A batch without new ids ends here.
//   2. The rows that missed meet in an index of their own, where the first row of each id wins.
//   3. The winners are put in order, and their ids are written behind the map's last.
//   4. The other rows take their winner's position.
//
// The winners and their order follow from the rows alone, so scheduling changes no position.
#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include <vespid/graph/ids/detail/hash_index.hpp>
#include <vespid/graph/ids/detail/search.hpp>
#include <vespid/graph/ids/detail/sort_rows.hpp>
#include <vespid/graph/ids/detail/store.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail::id_mapping {
namespace {

constexpr bool is_cpu = this_backend::kind == device_kind::cpu;

struct lookup_totals {
  std::uint32_t misses = 0;  ///< Rows that insert an unknown id.
  std::uint32_t first_miss = no_entry;
  std::uint32_t first_invalid = no_entry;

  friend VESPID_HOST_DEVICE lookup_totals operator+(lookup_totals a, lookup_totals b) {
    return {a.misses + b.misses, minimum{}(a.first_miss, b.first_miss),
            minimum{}(a.first_invalid, b.first_invalid)};
  }
};

struct lookup {
  device_array<std::uint64_t> hashes;
  device_array<vertex_id> positions;
  lookup_totals totals;
};

template <class Id>
lookup look_up(const store& map, const staged_ids& batch) {
  const rows_ref rows = batch.rows();
  auto hashes = make_array<std::uint64_t>(rows.count);
  auto found = make_array<vertex_id>(rows.count);
  vertex_id* const positions = found.data();
  run_search(search<Id>{rows, map.ids(), hash_index(map.slots), map.hash, map.size == 0,
                        hashes.data(), positions});

  const lookup_totals totals =
      detail::reduce(rows.count, lookup_totals{}, [=] VESPID_DEVICE(std::size_t i) {
        const auto row = static_cast<std::uint32_t>(i);
        if (positions[row] == invalid_row) return lookup_totals{0, no_entry, row};
        const bool is_miss = positions[row] == absent && rows.inserts(row);
        return is_miss ? lookup_totals{1, row, no_entry} : lookup_totals{};
      });
  if (totals.first_invalid != no_entry) batch.refuse(totals.first_invalid);
  return {std::move(hashes), std::move(found), totals};
}

/// A CPU's thread starts the three reads that later rows will need to meet their equals in `index`.
template <class Id>
VESPID_DEVICE void look_ahead(const hash_index& index, const rows_ref& rows,
                              const std::uint64_t* hashes, std::size_t row) {
  constexpr std::size_t lag = 8;
  if (!is_cpu || row + 3 * lag >= rows.count) return;
  index.prefetch_slot(hashes[row + 3 * lag]);
  if (const auto entry = index.likely_entry(hashes[row + 2 * lag]); entry != no_entry) {
    prefetch(rows.address_of_value(entry));
  }
  if constexpr (is_text<Id>) {
    if (const auto entry = index.likely_entry(hashes[row + lag]); entry != no_entry) {
      prefetch_bytes(rows.at<text>(entry));
    }
  }
}

struct new_id_totals {
  std::uint64_t bytes = 0;
  std::uint32_t count = 0;
  std::uint32_t prefix = no_entry;  ///< The common_prefix of them all.

  friend VESPID_HOST_DEVICE new_id_totals operator+(new_id_totals a, new_id_totals b) {
    return {a.bytes + b.bytes, a.count + b.count, minimum{}(a.prefix, b.prefix)};
  }
};

/// Sets winners[row] to the first row that inserts the same new id, or to no_entry if none does.
template <class Id>
new_id_totals find_winners(const rows_ref& rows, const lookup& found, std::uint32_t* winners) {
  const std::size_t misses = found.totals.misses;
  const auto slots = make_array<std::uint64_t>(std::min(misses + misses / 2 + 1, most_slots));
  const hash_index index(slots);
  index.clear();

  // Until all rows are in, `winners` holds the slot of each.
  const std::uint64_t* const hashes = found.hashes.data();
  const vertex_id* const positions = found.positions.data();
  for_each(rows.count, [=] VESPID_DEVICE(std::size_t row) {
    if (positions[row] != absent || !rows.inserts(row)) return;
    look_ahead<Id>(index, rows, hashes, row);
    winners[row] = index.insert(hashes[row], static_cast<std::uint32_t>(row),
                                has_id<Id, rows_ref>{rows, rows.at<Id>(row)});
  });

  const std::uint32_t first_miss = found.totals.first_miss;
  return detail::reduce(rows.count, new_id_totals{}, [=] VESPID_DEVICE(std::size_t row) {
    constexpr std::size_t ahead = 16;
    if (is_cpu && row + ahead < rows.count) index.prefetch_slot(hashes[row + ahead]);
    std::uint32_t winner = no_entry;
    if (positions[row] == absent) {
      winner = rows.inserts(row)
                   ? index.entry_in(winners[row])
                   : index.find(hashes[row], has_id<Id, rows_ref>{rows, rows.at<Id>(row)});
    }
    winners[row] = winner;
    if (winner != row) return new_id_totals{};
    const Id id = rows.at<Id>(row);
    return new_id_totals{pool_bytes(id), 1, common_prefix(id, rows.at<Id>(first_miss))};
  });
}

/// The `count` rows that are their own winners, in order.
device_array<std::uint32_t> list_winners(const std::uint32_t* winners, std::size_t rows,
                                         std::size_t count) {
  auto list = make_array<std::uint32_t>(count);
  scan<std::uint32_t>(
      rows, [=] VESPID_DEVICE(std::size_t row) { return winners[row] == row ? 1U : 0U; },
      [out = list.data()] VESPID_DEVICE(std::size_t row, std::uint32_t before, std::uint32_t won) {
        if (won != 0) out[before] = static_cast<std::uint32_t>(row);
      });
  return list;
}

/// Puts the stored ids from position `first` up to `end` into the map's index.
template <class Id>
void index_positions(const store& map, vertex_id first, vertex_id end) {
  const hash_index index(map.slots);
  const column_ref known = map.ids();
  const hasher hash = map.hash;
  for_each(end - first, [=] VESPID_DEVICE(std::size_t i) {
    constexpr std::size_t ahead = 16;
    const std::size_t position = first + i;
    if (is_cpu && position + ahead < end) index.prefetch_slot(hash(known.at<Id>(position + ahead)));
    index.insert_new(hash(known.at<Id>(position)), static_cast<vertex_id>(position));
  });
}

void grow_pool(store& map, std::size_t bytes) {
  if (!map.pool) map.pool.emplace(map.where, std::numeric_limits<std::size_t>::max());
  // Mapping memory takes as long as a large batch, so the pool takes some for later ones.
  if (bytes <= map.pool->size()) return;
  const std::size_t wanted = bytes + bytes / 4;
  // A huge page that is mapped in two steps stays small pages, which are slow to read at random.
  map.pool->grow(wanted < huge_page / 2 ? wanted : round_up(wanted, huge_page));
  map.pool->release_former_places();
}

/// All is allocated before anything changes, so a failure leaves the map as it was.
template <class Id>
void make_room(store& map, const new_id_totals& added) {
  const vertex_id size = map.size;
  const std::size_t total = std::size_t{size} + added.count;
  if (total > absent) {
    throw invalid_input("an id map holds at most " + std::to_string(absent) + " ids");
  }
  const bool is_crowded = 2 * total > map.slots.size();
  auto slots = make_array<std::uint64_t>(is_crowded ? std::min(4 * total, most_slots) : 0);
  auto values = make_array<std::int64_t>(is_crowded ? slots.size() / 2 + 1 : 0);
  if constexpr (is_text<Id>) grow_pool(map, map.pool_used + added.bytes);
  if (!is_crowded) return;

  // Texts have one more offset than there are texts, and the first is 0.
  const std::int64_t* const from = map.values.data();
  std::int64_t* const to = values.data();
  for_each(std::size_t{size} + (is_text<Id> ? 1 : 0),
           [=] VESPID_DEVICE(std::size_t i) { to[i] = size == 0 ? 0 : from[i]; });
  map.values.swap(values);

  const hash_index index(slots);
  const std::uint64_t* const old_slots = map.slots.data();
  index.clear();
  for_each(map.slots.size(), [=] VESPID_DEVICE(std::size_t i) { index.take_over(old_slots[i]); });
  map.slots.swap(slots);
}

/// Writes the texts text_at(i) one after another from byte `start`, and where each ends to `ends`.
template <class TextAt>
void pack_texts(std::size_t count, const TextAt& text_at, char* bytes, std::int64_t start,
                std::int64_t* ends) {
  scan<std::int64_t>(
      count, [=] VESPID_DEVICE(std::size_t i) { return std::int64_t{text_at(i).size}; },
      [=] VESPID_DEVICE(std::size_t i, std::int64_t before, std::int64_t size) {
        copy_text(text_at(i), bytes + start + before);
        ends[i] = start + before + size;
      });
}

/// The ids of chosen entries of `Ids`, a column or a batch's rows.
template <class Id, class Ids>
struct chosen_ids {
  Ids ids;
  const std::uint32_t* chosen;

  VESPID_DEVICE Id operator()(std::size_t i) const { return ids.template at<Id>(chosen[i]); }
};

void write_behind_last(store& map, std::size_t count, const chosen_ids<number, rows_ref>& id_at) {
  std::int64_t* const to = map.values.data() + map.size;
  for_each(count, [=] VESPID_DEVICE(std::size_t i) { to[i] = id_at(i); });
}

void write_behind_last(store& map, std::size_t count, const chosen_ids<text, rows_ref>& id_at) {
  pack_texts(count, id_at, map.pool_start(), static_cast<std::int64_t>(map.pool_used),
             map.values.data() + map.size + 1);
}

template <class Id>
plan propose(store& map, const staged_ids& batch, id_order order) {
  const rows_ref rows = batch.rows();
  lookup found = look_up<Id>(map, batch);
  if (found.totals.misses == 0) return {std::move(found.positions), 0};

  auto winner_of_row = make_array<std::uint32_t>(rows.count);
  std::uint32_t* const winners = winner_of_row.data();
  const new_id_totals added = find_winners<Id>(rows, found, winners);
  found.hashes = {};
  auto new_rows = list_winners(winners, rows.count, added.count);
  if (order == id_order::sorted) sort_rows<Id>(rows, new_rows, added.prefix);

  make_room<Id>(map, added);
  map.proposed_size = map.size + added.count;
  map.proposed_pool_used = map.pool_used + added.bytes;
  const std::uint32_t* const in_order = new_rows.data();
  write_behind_last(map, added.count, chosen_ids<Id, rows_ref>{rows, in_order});

  vertex_id* const positions = found.positions.data();
  const vertex_id first_new = map.size;
  for_each(added.count, [=] VESPID_DEVICE(std::size_t i) {
    positions[in_order[i]] = static_cast<vertex_id>(first_new + i);
  });
  for_each(rows.count, [=] VESPID_DEVICE(std::size_t row) {
    const std::uint32_t winner = winners[row];
    if (winner != no_entry && winner != row) positions[row] = positions[winner];
  });
  return {std::move(found.positions), added.count};
}

void require_below(std::span<const vertex_id> positions, vertex_id size) {
  const std::size_t count = positions.size();
  const vertex_id* const at = positions.data();
  const auto place_if_past = [=] VESPID_DEVICE(std::size_t i) { return at[i] < size ? count : i; };
  if (const std::size_t i = detail::reduce(count, count, place_if_past, minimum{}); i < count) {
    throw invalid_input("position " + std::to_string(read_back(at + i)) + " is past the map's " +
                        std::to_string(size) + " ids");
  }
}

/// The ids at some positions, of which some may have none.
template <class Id>
struct ids_at_positions {
  column_ref ids;
  placement places;
  vertex_id size;
  const vertex_id* positions;

  VESPID_DEVICE Id operator()(std::size_t i) const {
    const vertex_id entry = places.entry_at(positions[i]);
    return entry < size ? ids.template at<Id>(entry) : Id{};
  }
};

id_array texts_at(const store& map, std::span<const vertex_id> positions) {
  const std::size_t count = positions.size();
  const ids_at_positions<text> text_at{map.ids(), map.places(), map.size, positions.data()};
  const std::size_t bytes = detail::reduce(count, std::size_t{0}, [=] VESPID_DEVICE(std::size_t i) {
    return std::size_t{text_at(i).size};
  });
  id_array texts{id_kind::text, make_zeros<std::int64_t>(count + 1), make_array<char>(bytes)};
  if (count > 0) pack_texts(count, text_at, texts.bytes.data(), 0, texts.values.data() + 1);
  return texts;
}

device_array<vertex_id> as_positions(const store& map, device_array<vertex_id> entries) {
  if (map.entries.empty()) return entries;
  for_each(entries.size(), [places = map.places(), entry = entries.data()]
           VESPID_DEVICE(std::size_t i) { entry[i] = places.position_of(entry[i]); });
  return entries;
}

}  // namespace

template <>
device_array<vertex_id> run_find(this_backend, const store& map, const staged_ids& batch) {
  const bool has_texts = map.kind == id_kind::text;
  return as_positions(
      map, (has_texts ? look_up<text>(map, batch) : look_up<number>(map, batch)).positions);
}

template <>
id_array run_ids_at(this_backend, const store& map, std::span<const vertex_id> positions) {
  require_below(positions, map.bound());
  if (map.kind == id_kind::text) return texts_at(map, positions);
  const ids_at_positions<number> number_at{map.ids(), map.places(), map.size, positions.data()};
  return {id_kind::number, tabulate<std::int64_t>(positions.size(), number_at), {}};
}

template <>
plan run_propose(this_backend, store& map, const staged_ids& batch, id_order order) {
  const bool has_texts = map.kind == id_kind::text;
  plan made = has_texts ? propose<text>(map, batch, order) : propose<number>(map, batch, order);
  return {as_positions(map, std::move(made.positions)), made.new_ids};
}

template <>
void run_place(this_backend, store& map, std::span<const vertex_id> taken,
               std::span<const vertex_id> free, vertex_id bound) {
  map.positions = tabulate<vertex_id>(
      taken.size() + free.size(), [split = taken.size(), a = taken.data(), b = free.data()]
      VESPID_DEVICE(std::size_t i) { return i < split ? a[i] : b[i - split]; });
  map.entries = make_filled(bound, no_vertex);
  const std::uint32_t faults = detail::reduce(
      map.positions.size(), 0U,
      [bound, position = map.positions.data(), entry = map.entries.data()]
      VESPID_DEVICE(std::size_t i) {
        const bool fits =
            position[i] < bound &&
            atomic_exchange(entry[position[i]], static_cast<vertex_id>(i)) == no_vertex;
        return fits ? 0U : 1U;
      },
      maximum{});
  if (faults > 0) throw invalid_input("the positions must be distinct, and below the bound");
}

template <>
device_array<vertex_id> run_positions(this_backend, const store& map) {
  return tabulate<vertex_id>(map.size, [places = map.places()] VESPID_DEVICE(std::size_t entry) {
    return places.position_of(static_cast<vertex_id>(entry));
  });
}

template <>
void run_commit(this_backend, store& map, vertex_id end) {
  if (map.kind == id_kind::text) {
    index_positions<text>(map, map.size, end);
    map.pool_used =
        end == map.proposed_size ? map.proposed_pool_used : read_back(map.values.data() + end);
  } else {
    index_positions<number>(map, map.size, end);
  }
  map.size = end;
}

}  // namespace vespid::detail::id_mapping
