// An event graph as kernels read it: the log, and each vertex's events in order of time.
//
// An index is a row store whose targets are the places 0, 1, 2 and so on of each list, and whose
// one column holds the low 32 bits of an event's number. A list may begin with expired events.
#pragma once

#include <cstdint>

#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/events/detail/log.hpp>

namespace vespid::detail::events {

/// An undirected graph has its insertions under both ends in `leaving`, and no `entering`.
/// Erasures are always under both ends. A loop is in a list once.
enum index_name : std::uint8_t { leaving, entering, erasures };
inline constexpr std::uint32_t index_count = 3;

/// Some consecutive entries of one list.
class event_list {
 public:
  event_list() = default;
  VESPID_HOST_DEVICE event_list(const log_view& log, const std::uint32_t* entries,
                                std::uint32_t size)
      : times_(log.times),
        entries_(entries),
        size_(size),
        first_(static_cast<std::uint32_t>(log.first)),
        logged_(log.size) {}

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t size() const { return size_; }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t entry(std::uint32_t i) const {
    return entries_[i];
  }
  [[nodiscard]] VESPID_HOST_DEVICE log_slot slot(std::uint32_t i) const {
    return entries_[i] - first_;
  }
  /// An event that has left the log is before every time.
  [[nodiscard]] VESPID_HOST_DEVICE moment time(std::uint32_t i) const {
    return slot(i) < logged_ ? times_[slot(i)] : 0;
  }

  /// How many of the events are before `when`. Most questions are about one end of a list.
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t count_before(moment when) const {
    if (size_ == 0 || time(size_ - 1) < when) return size_;
    if (time(0) >= when) return 0;
    return partition_point(1U, size_ - 1, [&](std::uint32_t i) { return time(i) < when; });
  }

  [[nodiscard]] VESPID_HOST_DEVICE event_list part(std::uint32_t begin, std::uint32_t end) const {
    event_list some = *this;
    some.entries_ += begin;
    some.size_ = end > begin ? end - begin : 0;
    return some;
  }
  [[nodiscard]] VESPID_HOST_DEVICE event_list within(moment_range range) const {
    return part(count_before(range.from), count_before(range.to));
  }

 private:
  const moment* times_ = nullptr;
  const std::uint32_t* entries_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t first_ = 0;
  log_slot logged_ = 0;
};

struct index_view {
  const row_record* records = nullptr;
  const std::uint32_t* entries = nullptr;
  vertex_id rows = 0;

  [[nodiscard]] VESPID_HOST_DEVICE row_record row(vertex_id v) const {
    return v < rows ? records[v] : row_record{};
  }
};

struct events_view {
  log_view log;
  index_view indexes[index_count];
  moment cutoff = first_moment;  ///< Events are live from this moment on.
  bool directed = false;

  /// With the expired events that the list still holds. Any id may be given.
  [[nodiscard]] VESPID_HOST_DEVICE event_list whole_list(index_name index, vertex_id v) const {
    const row_record row = indexes[index].row(v);
    return {log, indexes[index].entries + row.first_slot(), row.degree};
  }

  /// The live events of a list within a range of time.
  [[nodiscard]] VESPID_HOST_DEVICE event_list list(index_name index, vertex_id v,
                                                   moment_range range = {}) const {
    return whole_list(index, v).within({range.from > cutoff ? range.from : cutoff, range.to});
  }

  /// The index that has the insertions by their targets.
  [[nodiscard]] VESPID_HOST_DEVICE index_name by_target() const {
    return directed ? entering : leaving;
  }

  /// In an undirected graph the smaller end comes first.
  [[nodiscard]] VESPID_HOST_DEVICE arc_key pair_of(log_slot slot) const {
    const vertex_id u = log.sources[slot];
    const vertex_id v = log.targets[slot];
    return directed || u <= v ? key_of(u, v) : key_of(v, u);
  }
};

}  // namespace vespid::detail::events
