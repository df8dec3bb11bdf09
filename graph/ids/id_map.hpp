// From users' own ids to positions, the numbers from 0 that a graph uses, and back. See
// docs/ids.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <vespid/graph/ids/id_column.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid {

namespace detail::id_mapping {
struct store;
}

/// The order in which a batch's new ids get their positions.
enum class id_order : std::uint8_t {
  sorted,      ///< Numbers by value, and texts by their bytes, taken as unsigned.
  first_seen,  ///< By the first row that inserts each, with all sources before the targets.
};

/// The positions that a batch's ids have once its new ones are committed. To drop the new ids, let
/// the proposal go.
class id_proposal {
 public:
  /// On the map's device: one for each id given, with the sources before the targets.
  [[nodiscard]] std::span<const vertex_id> positions() const noexcept { return positions_; }
  [[nodiscard]] std::span<const vertex_id> sources() const noexcept {
    return positions().first(sources_);
  }
  [[nodiscard]] std::span<const vertex_id> targets() const noexcept {
    return positions().subspan(sources_);
  }

  /// How many distinct ids are new.
  [[nodiscard]] vertex_id new_ids() const noexcept { return new_ids_; }

 private:
  friend class id_map;

  device_array<vertex_id> positions_;
  std::size_t sources_ = 0;
  vertex_id first_new_ = 0;
  vertex_id new_ids_ = 0;
  std::uint64_t ticket_ = 0;
};

/// Holds ids of one kind on one device. The same calls give the same positions on every device and
/// in every run. A call that throws leaves the map as it was. Calls from several threads take
/// turns, so any may read while one proposes and commits; they see an id only once it is committed.
class id_map {
 public:
  /// The position of an id that has none, and the most ids that a map holds. To erase an edge with
  /// such an end does nothing.
  static constexpr vertex_id absent = 0x7FFF'FFFF;
  /// The most ids that one call takes.
  static constexpr std::size_t max_rows = 0xFFFF'FFFE;

  explicit id_map(id_kind kind, vespid::device where = vespid::device::automatic());

  /// A map in which each of the distinct `ids` has its entry of `positions`. New ids take the
  /// positions in `free` first, in that order, and then those from `bound` on. All given positions
  /// are distinct and below `bound`. A map only grows, so this is the way to forget ids: whoever
  /// holds the old map goes on seeing the old names.
  static id_map placed(id_kind kind, vespid::device where, const id_column& ids,
                       std::span<const vertex_id> positions, vertex_id bound,
                       std::span<const vertex_id> free = {});

  /// A map that has been moved from may only be assigned to or destroyed.
  id_map(id_map&&) noexcept;
  id_map& operator=(id_map&&) noexcept;
  ~id_map();

  [[nodiscard]] id_kind kind() const noexcept;
  [[nodiscard]] vespid::device device() const noexcept;
  [[nodiscard]] vertex_id size() const noexcept;
  /// One past the greatest position. It is size(), unless the map was `placed` with gaps.
  [[nodiscard]] vertex_id bound() const noexcept;
  /// The positions that have an id.
  [[nodiscard]] device_array<vertex_id> taken_positions() const;

  /// The position of each id, or `absent`.
  [[nodiscard]] device_array<vertex_id> find(const id_column& ids, stream work = {}) const;

  /// The id at each position. All must be below bound(). A position without an id gives 0, or an
  /// empty text.
  [[nodiscard]] id_array ids_at(std::span<const vertex_id> positions, stream work = {}) const;

  /// Plans positions for the ends of a batch's edges. Only rows that insert bring new ids; an id
  /// that is only erased, and unknown, gets `absent`. Without `kinds` every row inserts, and the
  /// columns may differ in length.
  [[nodiscard]] id_proposal propose(const id_column& sources, const id_column& targets,
                                    std::span<const update_kind> kinds = {},
                                    id_order order = id_order::sorted, stream work = {});
  /// The same for a list of vertices.
  [[nodiscard]] id_proposal propose(const id_column& vertices,
                                    id_order order = id_order::first_seen, stream work = {});

  /// Adds a proposal's new ids, or only the first `most` of them. It needs no memory, so it cannot
  /// fail once a graph has taken the batch. A second commit does no harm. Throws invalid_input
  /// unless this is the map's latest proposal.
  void commit(const id_proposal& proposal, vertex_id most = absent);

 private:
  std::unique_ptr<detail::id_mapping::store> store_;
};

}  // namespace vespid
