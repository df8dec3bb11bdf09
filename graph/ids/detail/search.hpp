// Looks a batch's rows up in the map.
//
// A search reads a slot, then its entry's number or offsets, then the bytes, and each read misses
// the cache. A GPU runs other threads meanwhile. A CPU's thread instead keeps several rows under
// way, each at a different step.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/ids/detail/hash_index.hpp>
#include <vespid/graph/ids/detail/keys.hpp>
#include <vespid/graph/ids/id_map.hpp>

namespace vespid::detail::id_mapping {
inline namespace VESPID_BACKEND {

inline constexpr vertex_id absent = id_map::absent;
/// In place of a position, for a row whose offsets are bad.
inline constexpr vertex_id invalid_row = absent + 1;

/// Says whether an entry of `Ids`, a column or a batch's rows, has a given id.
template <class Id, class Ids>
struct has_id {
  const Ids& ids;
  Id wanted;

  VESPID_DEVICE bool operator()(std::uint32_t entry) const {
    return same(ids.template at<Id>(entry), wanted);
  }
};

VESPID_DEVICE inline void prefetch_bytes(number /*id*/) {}
VESPID_DEVICE inline void prefetch_bytes(text id) {
  prefetch(id.data);
  prefetch(id.data + id.size);
}

/// Gives each row its hash, and its position or else `absent` or `invalid_row`.
template <class Id>
struct search {
  rows_ref rows;
  column_ref known;
  hash_index index;
  hasher hash;
  bool is_map_empty;
  std::uint64_t* hashes;
  vertex_id* positions;

  VESPID_DEVICE void operator()(std::size_t row) const {
    if (!rows.is_valid<Id>(row)) {
      positions[row] = invalid_row;
      return;
    }
    const Id id = rows.at<Id>(row);
    const std::uint64_t hashed = hash(id);
    const std::uint32_t entry =
        is_map_empty ? no_entry : index.find(hashed, has_id<Id, column_ref>{known, id});
    hashes[row] = hashed;
    positions[row] = entry == no_entry ? absent : entry;
  }
};

#if defined(__CUDACC__) || defined(VESPID_EMULATED_WARPS)

template <class Id>
void run_search(const search<Id>& job) {
  for_each(job.rows.count, job);
}

#else

/// Does what job(row) does for each row of a stretch, in four steps that are `lag` rows apart.
template <class Id>
void search_overlapped(const search<Id> job, std::size_t begin, std::size_t end) {
  constexpr std::size_t lag = 8;
  const auto is_entry = [](vertex_id position) { return position < absent; };
  const auto hash_row = [&](std::size_t row) {
    const bool is_valid = job.rows.template is_valid<Id>(row);
    job.positions[row] = is_valid ? absent : invalid_row;
    job.hashes[row] = is_valid ? job.hash(job.rows.template at<Id>(row)) : 0;
    job.index.prefetch_slot(job.hashes[row]);
  };
  const auto read_slot = [&](std::size_t row) {
    const std::uint32_t entry = job.index.likely_entry(job.hashes[row]);
    if (entry == no_entry || job.positions[row] == invalid_row) return;
    job.positions[row] = entry;
    prefetch(job.known.address_of_value(entry));
    if (is_text<Id>) prefetch(job.known.address_of_value(entry + 1));
  };
  const auto read_offsets = [&](std::size_t row) {
    if (is_entry(job.positions[row])) prefetch_bytes(job.known.template at<Id>(job.positions[row]));
  };
  const auto confirm = [&](std::size_t row) {
    const vertex_id entry = job.positions[row];
    if (!is_entry(entry)) return;
    if (!same(job.known.template at<Id>(entry), job.rows.template at<Id>(row))) job(row);
  };

  // A difference that would be negative wraps round, and so is past `count` too.
  const std::size_t count = end - begin;
  for (std::size_t i = 0; i < count + (3 * lag); ++i) {
    if (i < count) hash_row(begin + i);
    if (i - lag < count) read_slot(begin + i - lag);
    if (i - (2 * lag) < count) read_offsets(begin + i - (2 * lag));
    if (i - (3 * lag) < count) confirm(begin + i - (3 * lag));
  }
}

template <class Id>
void run_search(const search<Id>& job) {
  const std::size_t count = job.rows.count;
  if (job.is_map_empty) return for_each(count, job);
  for_each_stretch(count, stretch_length(count, 2048),
                   [&](std::size_t begin, std::size_t end) { search_overlapped(job, begin, end); });
}

#endif

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::id_mapping
