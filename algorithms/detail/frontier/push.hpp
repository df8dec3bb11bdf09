// Pushing: a group takes vertices from the frontier and offers labels along their arcs.
//
// A vertex whose new label is below the round's horizon is expanded at once by the same group, from
// a small queue in shared memory; any other vertex waits for the next round. Running ahead like
// this can give a label that is too high. The atomic minimum corrects the label, and the vertex is
// expanded again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/algorithms/detail/frontier/disjoint_copies.hpp>
#include <vespid/algorithms/detail/frontier/state.hpp>
#include <vespid/graph/detail/arc_list.hpp>
#include <vespid/parallel/detail/balanced_loop.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class Label>
struct push_buffers {
  static constexpr std::uint32_t length = 128;
  /// A CPU's few threads each have a long piece of a narrow frontier.
  static constexpr std::uint32_t nearby_length = group::size == 1 ? 2048 : length;

  vertex_id inbox[length];
  labelled<Label> nearby[nearby_length];
  vertex_id outbox[length];
};

template <class Rule>
concept takes_minimum = Rule::takes_minimum;
template <class Rule>
concept notes_lowered = Rule::notes_lowered;

template <class Rule, class Graph>
class pusher {
  using label_type = typename Rule::label_type;
  using labelled = detail::labelled<label_type>;
  static constexpr std::uint32_t length = push_buffers<label_type>::length;
  static constexpr std::uint32_t nearby_length = push_buffers<label_type>::nearby_length;
  static constexpr std::uint32_t step_width = group::size == 1 ? nearby_length : group::size;
  static constexpr std::uint32_t short_list = 4;
  static constexpr bool has_short_step = group::size > 1 && takes_minimum<Rule>;

 public:
  /// Vertices for the next round go to `next`, and are counted in `summary`.
  VESPID_DEVICE pusher(group lanes, const Graph& graph, const Rule& rule,
                       push_buffers<label_type>& buffers, const frontier& next,
                       round_summary& summary, label_type horizon)
      : lanes_(lanes),
        graph_(graph),
        rule_(rule),
        buffers_(buffers),
        next_(next),
        summary_(summary),
        horizon_(horizon) {}

  /// Expands this group's share of `current`, which has `size` vertices. Long lists are cut into
  /// `slices`, for after the next barrier.
  VESPID_DEVICE void push_frontier(grid all, const frontier& current, std::uint64_t size,
                                   list_slice* slices) {
    const slice_queue<frontier_slice, std::uint32_t> long_lists{slices, &summary_.slices};
    current.take_share(all, size, buffers_.inbox, [&](std::uint32_t count) {
      if constexpr (group::size == 1) fetch_for(count, [&](auto i) { return buffers_.inbox[i]; });
      for (std::uint32_t first = 0; first < count; first += group::size) {
        const bool exists = first + lanes_.rank() < count;
        const vertex_id v = exists ? buffers_.inbox[first + lanes_.rank()] : 0;
        if (exists) atomic_and(current.bits[v / 32], ~(1U << v % 32));
        const label_type label = exists ? atomic_load(rule_.labels[v]) : no_label<label_type>;
        const std::uint32_t degree = label < horizon_ ? graph_.degree(v) : 0;
        defer(exists && label >= horizon_, {v, label});
        start_lists(lanes_, long_lists, v, tagged_arcs(graph_, v, label), degree,
                    offer_along_arc{*this});
      }
    });
  }

  VESPID_DEVICE void push_slice(list_slice slice) {
    const vertex_id v = slice.id;
    const label_type label = atomic_load(rule_.labels[v]);
    visit_slice<frontier_slice>(lanes_, tagged_arcs(graph_, v, label), graph_.degree(v),
                                slice.index, offer_along_arc{*this});
  }

  /// Expands nearby vertices for up to `steps`, and leaves all else for the next round.
  VESPID_DEVICE void finish(std::uint32_t steps) {
    for (std::uint32_t step = 0; nearby_head_ != nearby_tail_; ++step) {
      const std::uint32_t count = minimum{}(nearby_tail_ - nearby_head_, +step_width);
      if constexpr (group::size == 1) {
        fetch_for(count, [&](std::uint32_t i) { return nearby(nearby_head_ + i).vertex; });
        for (std::uint32_t i = 0; i < count; ++i) expand_nearby(1, step < steps);
      } else {
        expand_nearby(count, step < steps);
      }
    }
    flush();
    tally_.report(lanes_, summary_);
  }

  /// Leaves a vertex for the next round.
  VESPID_DEVICE void defer(bool wanted, labelled own) {
    const std::uint32_t senders = lanes_.ballot(wanted);
    if (outbox_count_ + count_bits(senders) > length) flush();
    if (wanted) {
      buffers_.outbox[outbox_count_ + rank_among(lanes_, senders)] = own.vertex;
      tally_.least_label = minimum{}(tally_.least_label, own.label);
    }
    outbox_count_ += count_bits(senders);
  }

 private:
  /// The `visit` of balanced_loop.hpp. A list's tag is the label of its source.
  struct offer_along_arc {
    pusher& push;

    VESPID_DEVICE void operator()(arc_list<label_type> list, std::uint64_t index,
                                  bool exists) const {
      push.offer(exists, 0, list.tag, list.slot(index));
    }
    VESPID_DEVICE void operator()(arc_list<labelled> list, std::uint64_t index, bool exists) const {
      push.offer(exists, list.tag.vertex, list.tag.label, list.slot(index));
    }
  };

  [[nodiscard]] VESPID_DEVICE labelled& nearby(std::uint32_t position) const {
    return buffers_.nearby[position % nearby_length];
  }

  /// Takes the first `count` nearby vertices, one for each lane. Unless `has_time`, it leaves them
  /// for the next round.
  VESPID_DEVICE void expand_nearby(std::uint32_t count, bool has_time) {
    lanes_.sync();
    const bool exists = lanes_.rank() < count;
    const labelled own = exists ? nearby(nearby_head_ + lanes_.rank()) : labelled{};
    nearby_head_ += count;
    lanes_.sync();

    // If another thread has lowered the label again, that thread will expand the vertex.
    const std::uint32_t degree = graph_.degree(own.vertex);
    const auto arcs = tagged_arcs(graph_, own.vertex, own.label);
    const label_type present = atomic_load(rule_.labels[own.vertex]);
    if constexpr (has_short_step) {
      if (has_time && !any(lanes_, exists && degree > short_list)) {
        return offer_along_short(own, present, arcs.slot(0), exists ? degree : 0);
      }
    }
    const bool is_current = exists && present == own.label;
    const bool waits = is_current && (!has_time || degree > frontier_slice);
    defer(waits, own);
    visit_short_lists(lanes_, arcs, is_current && !waits ? degree : 0, offer_along_arc{*this});
  }

  /// A lone lane would wait for each miss of the cache in turn. So each loop here prefetches one
  /// kind of data for all the vertices.
  template <class VertexAt>
  VESPID_DEVICE void fetch_for(std::uint32_t count, VertexAt vertex_at) const {
    for (std::uint32_t i = 0; i < count; ++i) prefetch(rule_.labels + vertex_at(i));
    for (std::uint32_t i = 0; i < count; ++i) prefetch(graph_.neighbors(vertex_at(i)).begin());
    for (std::uint32_t i = 0; i < count; ++i) {
      const neighbor_range list = graph_.neighbors(vertex_at(i));
      for (std::uint32_t k = 0; k < minimum{}(list.size(), +short_list); ++k) {
        prefetch(rule_.labels + first_id(graph_, vertex_at(i)) + list[k]);
      }
    }
  }

  VESPID_DEVICE void fetch_for_outbox() const {
    for (const vertex_id v : std::span<const vertex_id>(buffers_.outbox, outbox_count_)) {
      prefetch(next_.bits + v / 32);
      prefetch(graph_.neighbors(v).begin());
    }
  }

  /// On a road map a step's time is the latency of memory. So each lane keeps its own few arcs, and
  /// starts all of their loads, and then all of their minimums, before it uses any result.
  VESPID_DEVICE void offer_along_short(labelled own, label_type present, slot_id first,
                                       std::uint32_t degree) {
    const label_type label = own.label;
    const vertex_id copy = first_id(graph_, own.vertex);
    labelled reached[short_list] = {};
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < short_list; ++k) {
      if (k < degree) reached[k].vertex = copy + graph_.target(first + k);
    }
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < short_list; ++k) {
      if (k < degree) reached[k].label = rule_.extend(label, first + k);
    }
    if (present != label) degree = 0;
    tally_.arcs_visited += degree;

    // Reading these degrees also fetches what the next step needs. A missing arc reads vertex 0,
    // since in a branch the compiler may wait for one load before it starts the next.
    std::uint32_t onward[short_list] = {};
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < short_list; ++k) onward[k] = graph_.degree(reached[k].vertex);
    label_type before[short_list] = {};
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < short_list; ++k) {
      if (k < degree) before[k] = atomic_min(rule_.labels[reached[k].vertex], reached[k].label);
    }
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < short_list; ++k) {
      const bool is_lowered = reached[k].label < before[k];
      if constexpr (notes_lowered<Rule>) {
        if (is_lowered) rule_.note_lowered(reached[k].vertex);
      }
      keep(is_lowered && onward[k] > 0, reached[k]);
    }
  }

  VESPID_DEVICE void offer(bool exists, vertex_id copy, label_type from_label, slot_id slot) {
    labelled reached{};
    bool lowered = false;
    if (exists) {
      reached = {copy + graph_.target(slot), rule_.extend(from_label, slot)};
      lowered = rule_.lower(reached.vertex, reached.label);
      ++tally_.arcs_visited;
    }
    keep(lowered, reached);
  }

  VESPID_DEVICE void keep(bool lowered, labelled reached) {
    const bool has_room = nearby_tail_ - nearby_head_ + group::size <= nearby_length;
    const bool is_nearby = lowered && has_room && reached.label < horizon_;
    const std::uint32_t senders = lanes_.ballot(is_nearby);
    if (is_nearby) nearby(nearby_tail_ + rank_among(lanes_, senders)) = reached;
    nearby_tail_ += count_bits(senders);
    defer(lowered && !is_nearby, reached);
  }

  /// Queues the vertices of the outbox that are not queued yet, with one reservation.
  VESPID_DEVICE void flush() {
    std::uint32_t kept = 0;
    lanes_.sync();
    if constexpr (group::size == 1) fetch_for_outbox();
    for (std::uint32_t first = 0; first < outbox_count_; first += group::size) {
      vertex_id v = 0;
      bool is_new = false;
      if (first + lanes_.rank() < outbox_count_) {
        v = buffers_.outbox[first + lanes_.rank()];
        const std::uint32_t degree = graph_.degree(v);
        is_new = (atomic_or(next_.bits[v / 32], 1U << v % 32) >> v % 32 & 1U) == 0;
        tally_.vertices += is_new ? 1 : 0;
        tally_.arcs += is_new ? degree : 0;
      }
      const std::uint32_t senders = lanes_.ballot(is_new);
      lanes_.sync();
      if (is_new) buffers_.outbox[kept + rank_among(lanes_, senders)] = v;
      kept += count_bits(senders);
    }
    [[maybe_unused]] const std::uint32_t queued =
        next_.queue.enqueue(lanes_, buffers_.outbox, kept);
    outbox_count_ = 0;
  }

  group lanes_;
  const Graph& graph_;
  const Rule& rule_;
  push_buffers<label_type>& buffers_;
  const frontier& next_;
  round_summary& summary_;
  label_type horizon_;
  std::uint32_t nearby_head_ = 0;
  std::uint32_t nearby_tail_ = 0;
  std::uint32_t outbox_count_ = 0;
  round_tally<label_type> tally_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
