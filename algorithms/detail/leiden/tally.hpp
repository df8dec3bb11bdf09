// Sums the arcs of each list by the labels of their targets: the inner loop of all three phases.
//
//   short lists    one lane, in registers
//   medium lists   one group, in its shared memory
//   long lists     one group, in a table from its arena
//   hubs           cut into slices for all groups, which meet in one table in main memory
//
// A job says what the labels are and what becomes of the sums:
//
//   label(v, target)       no_vertex leaves the arc out
//   read(v, tally_entry)   runs once for each label, after the whole list was read, and returns a
//                          summary. It also gets holes: a branch here would make its loads queue
//   finish(v, summary)     gets those summaries, joined by + in any order; summary{} is neutral
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/backlog.hpp>
#include <vespid/algorithms/detail/leiden/tally_table.hpp>
#include <vespid/algorithms/detail/leiden/workspace.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/ordered_loop.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// Each thread of a resident kernel has its own tally object.
template <class Job>
class tally {
  using summary = typename Job::summary;

 public:
  VESPID_DEVICE tally(const workspace& own, const level_ref& nodes, const backlog<summary>& waiting,
                      const Job& job)
      : own_(own),
        all_(own.all),
        lanes_(own.all.lanes()),
        nodes_(nodes),
        waiting_(waiting),
        job_(job) {}

  /// Each lane of a group brings a node, or no_vertex. Nodes without arcs are passed over.
  VESPID_DEVICE void start(vertex_id v) const {
    const span own = v == no_vertex ? span{} : list_of(v);
    const bool is_short = own.length > 0 && own.length <= tuning::short_list;
    const bool is_medium = own.length > tuning::short_list && own.length <= tuning::slice_length;
    const summary result = reduce_each_by_group(
        lanes_, is_medium, is_short ? tally_short(own) : summary{},
        [&](unsigned owner) { return tally_medium(lanes_.shuffle(own, owner)); });
    if (is_short || is_medium) job_.finish(v, result);
    waiting_.add(lanes_, v, own.length);
  }

  /// Every group calls this. On return all started nodes are finished, and all groups can see it.
  /// Returns the size that the backlog had. A barrier must come before the next start.
  VESPID_DEVICE backlog_size complete() const {
    all_.sync();
    const backlog_size size = *waiting_.size;
    if (size.lists == 0 && size.slices == 0) return size;
    distribute_to_groups(all_, size.lists,
                         [&](std::size_t i) { tally_long(list_of(waiting_.lists[i])); });
    distribute_to_groups(all_, size.slices, [&](std::size_t s) { add_to_hub(s); });
    all_.sync();
    if (all_.group_index() == 0 && lanes_.rank() == 0) *waiting_.size = {};
    if (size.slices == 0) return size;
    distribute_to_groups(all_, size.slices, [&](std::size_t s) { read_hub_block(s); });
    all_.sync();
    distribute_to_groups(all_, size.slices, [&](std::size_t s) { finish_hub(s); });
    all_.sync();
    return size;
  }

  /// Calls visit(target, slot) for the arcs of each node of the last backlog that `wanted` accepts.
  template <class Wanted, class Visit>
  VESPID_DEVICE void revisit_backlog(backlog_size size, Wanted wanted, Visit visit) const {
    const auto revisit = [&](span arcs) {
      if (!wanted(arcs.node)) return;
      for (std::uint32_t i = lanes_.rank(); i < arcs.length; i += wide * group::size) {
        const auto targets = targets_at<wide>(arcs, i, group::size);
        for_each_below<wide>([&](unsigned k) {
          if (targets[k] != arcs.node) visit(targets[k], arcs.first + (i + k * group::size));
        });
      }
    };
    distribute_to_groups(all_, size.lists,
                         [&](std::size_t i) { revisit(list_of(waiting_.lists[i])); });
    distribute_to_groups(all_, size.slices,
                         [&](std::size_t s) { revisit(arcs_of(waiting_.slices[s])); });
  }

 private:
  static constexpr unsigned wide = tuning::batch_width;

  struct span {
    slot_id first = 0;
    std::uint32_t length = 0;
    vertex_id node = no_vertex;

    [[nodiscard]] VESPID_DEVICE span slice_from(std::uint32_t begin) const {
      return {first + begin, minimum{}(length - begin, tuning::slice_length), node};
    }
  };

  [[nodiscard]] VESPID_DEVICE span list_of(vertex_id v) const {
    return {nodes_.lists.first_slot(v), nodes_.lists.degree(v), v};
  }

  [[nodiscard]] VESPID_DEVICE span arcs_of(const hub_slice& slice) const {
    return list_of(slice.node).slice_from(slice.index * tuning::slice_length);
  }

  /// The targets of the arcs `begin`, `begin + stride` and so on. Arcs past the end count as loops.
  template <unsigned Width>
  [[nodiscard]] VESPID_DEVICE std::array<vertex_id, Width> targets_at(span arcs,
                                                                      std::uint32_t begin,
                                                                      unsigned stride) const {
    std::array<vertex_id, Width> targets{};
    for_each_below<Width>([&](unsigned k) {
      const std::uint32_t i = begin + k * stride;
      targets[k] = i < arcs.length ? nodes_.lists.target(arcs.first + i) : arcs.node;
    });
    return targets;
  }

  /// The entries of the same arcs as in targets_at. Loops become holes.
  template <unsigned Width>
  [[nodiscard]] VESPID_DEVICE entry_batch<Width> entries_at(span arcs, std::uint32_t begin,
                                                            unsigned stride) const {
    const auto targets = targets_at<Width>(arcs, begin, stride);
    entry_batch<Width> entries;
    for_each_below<Width>([&](unsigned k) {
      const std::uint32_t i = begin + k * stride;
      if (i < arcs.length) entries[k].weight = nodes_.weight(arcs.first + i);
    });
    for_each_below<Width>([&](unsigned k) {
      const vertex_id label = job_.label(arcs.node, targets[k]);
      entries[k].label = targets[k] == arcs.node ? no_vertex : label;
    });
    return entries;
  }

  template <unsigned Width>
  VESPID_DEVICE void summarize(vertex_id v, const entry_batch<Width>& entries,
                               summary& result) const {
    for_each_below<Width>([&](unsigned k) {
      if (group::size > 1 || entries[k].label != no_vertex)
        result = result + job_.read(v, entries[k]);
    });
  }

  template <unsigned Width>
  [[nodiscard]] VESPID_DEVICE summary summarize(vertex_id v, const tally_table& table,
                                                std::uint32_t first_place) const {
    summary result{};
    table.read<Width>(lanes_, first_place, [&](const entry_batch<Width>& entries) {
      summarize<Width>(v, entries, result);
    });
    return reduce_lanes(lanes_, result);
  }

  [[nodiscard]] VESPID_DEVICE summary tally_short(span arcs) const {
    auto entries = entries_at<tuning::short_list>(arcs, 0, 1);
    std::uint32_t place = 0;
    for_each_below<tuning::short_list>([&](unsigned k) {
      if (entries[k].label == no_vertex) return;
      entries[k].place = place++;
      for_each_below<tuning::short_list>([&](unsigned later) {
        if (later <= k || entries[later].label != entries[k].label) return;
        entries[k].weight += entries[later].weight;
        entries[later].label = no_vertex;
      });
    });
    summary result{};
    summarize<tuning::short_list>(arcs.node, entries, result);
    return result;
  }

  template <unsigned Width>
  [[nodiscard]] VESPID_DEVICE tally_table fill_shared_table(span arcs) const {
    const tally_table table(own_.shared_table.words, tally_table::cells_for(arcs.length));
    table.clear(lanes_);
    for (std::uint32_t i = lanes_.rank(); i < arcs.length; i += Width * group::size) {
      table.add<Width>(entries_at<Width>(arcs, i, group::size));
    }
    return table;
  }

  [[nodiscard]] VESPID_DEVICE summary tally_medium(span arcs) const {
    return arcs.length <= group::size
               ? summarize<1>(arcs.node, fill_shared_table<1>(arcs), 0)
               : summarize<wide>(arcs.node, fill_shared_table<wide>(arcs), 0);
  }

  /// Adds a slice to `table`. The slice is first summed in shared memory, so a label costs main
  /// memory one addition for the whole slice.
  VESPID_DEVICE void add_slice(span slice, const tally_table& table) const {
    fill_shared_table<wide>(slice).template read<wide>(
        lanes_, 0, [&](const entry_batch<wide>& entries) { table.add<wide>(entries); });
  }

  VESPID_DEVICE void tally_long(span arcs) const {
    const std::uint32_t cells = tally_table::cells_for(arcs.length);
    void* const words =
        once(lanes_, [&] { return own_.arena.allocate(tally_table::bytes_of(cells)); });
    const tally_table table(static_cast<std::uint32_t*>(words), cells);
    table.clear(lanes_);
    for (std::uint32_t begin = 0; begin < arcs.length; begin += tuning::slice_length) {
      add_slice(arcs.slice_from(begin), table);
    }
    const summary result = summarize<wide>(arcs.node, table, 0);
    if (lanes_.rank() == 0) job_.finish(arcs.node, result);
    own_.arena.tidy_up();
  }

  /// There are no more labels than nodes, so the table may not need every slice's block.
  [[nodiscard]] VESPID_DEVICE std::uint32_t blocks_in_use(const hub_slice& slice) const {
    return minimum{}(slice.count, divide_up(nodes_.size(), tuning::slice_length));
  }

  VESPID_DEVICE void add_to_hub(std::size_t s) const {
    const hub_slice slice = waiting_.slices[s];
    add_slice(arcs_of(slice),
              {waiting_.block(s - slice.index), blocks_in_use(slice) * tally_block::cells,
               tally_table::users::all_groups});
  }

  VESPID_DEVICE void read_hub_block(std::size_t s) const {
    const hub_slice& slice = waiting_.slices[s];
    if (slice.index >= blocks_in_use(slice)) return;
    const tally_table block(waiting_.block(s), tally_block::cells);
    summary result{};
    if (const std::uint32_t entries = block.count(lanes_); entries > 0) {
      std::uint32_t& placed = waiting_.slices[s - slice.index].placed;
      result = summarize<wide>(slice.node, block,
                               once(lanes_, [&] { return atomic_add(placed, entries); }));
      block.clear(lanes_);
    }
    if (lanes_.rank() == 0) waiting_.summaries[s] = result;
  }

  VESPID_DEVICE void finish_hub(std::size_t s) const {
    const hub_slice slice = waiting_.slices[s];
    if (slice.index != 0) return;
    summary result{};
    for (std::uint32_t i = lanes_.rank(); i < blocks_in_use(slice); i += group::size) {
      result = result + waiting_.summaries[s + i];
    }
    result = reduce_lanes(lanes_, result);
    if (lanes_.rank() == 0) job_.finish(slice.node, result);
  }

  const workspace& own_;
  const grid& all_;
  group lanes_;
  const level_ref& nodes_;
  const backlog<summary>& waiting_;
  const Job& job_;
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
