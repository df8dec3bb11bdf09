// Which rank owns a vertex, and in which of its rows.
#pragma once

#include <cstdint>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/portability.hpp>

namespace vespid {

/// Each run of ranks() consecutive ids is one row, whose ids go round-robin to the ranks, starting
/// from a rank that a hash of the row chooses. So no pattern in the ids favours a rank, every
/// rank's rows are dense and in the order of their ids, and no table is needed.
class vertex_partition {
 public:
  explicit vertex_partition(std::uint32_t ranks) : ranks_(ranks) {}

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t ranks() const { return ranks_; }
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id row(vertex_id v) const { return v / ranks_; }

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t owner(vertex_id v) const {
    return wrapped(v % ranks_ + first_owner(row(v)));
  }

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id vertex(std::uint32_t rank, vertex_id row) const {
    return row * ranks_ + place_in_row(rank, row);
  }

  /// How many of the ids below `id_bound` a rank owns.
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id rows(std::uint32_t rank, vertex_id id_bound) const {
    const vertex_id whole = row(id_bound);
    return whole + (place_in_row(rank, whole) < id_bound % ranks_ ? 1 : 0);
  }

 private:
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t first_owner(vertex_id row) const {
    std::uint32_t hash = row * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    return static_cast<std::uint32_t>(std::uint64_t{hash} * ranks_ >> 32);
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t place_in_row(std::uint32_t rank,
                                                              vertex_id row) const {
    return wrapped(rank + ranks_ - first_owner(row));
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t wrapped(std::uint32_t rank) const {
    return rank < ranks_ ? rank : rank - ranks_;
  }

  std::uint32_t ranks_;
};

}  // namespace vespid
