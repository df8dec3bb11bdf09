#include <vespid/distributed/detail/batch_steps.hpp>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/distributed/detail/rank_buckets.hpp>
#include <vespid/graph/detail/batch/bad_update.hpp>
#include <vespid/graph/detail/batch/order.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/detail/queries.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Arc i of a batch. The two arcs of an edge are adjacent, so both owners see an edge's updates in
/// the same order.
struct batch_arcs {
  batch_view batch;
  vertex_partition partition;
  bool both_ways;

  [[nodiscard]] std::size_t size() const { return both_ways ? 2 * batch.count : batch.count; }
  [[nodiscard]] VESPID_DEVICE std::size_t update(std::size_t i) const {
    return both_ways ? i / 2 : i;
  }
  [[nodiscard]] VESPID_DEVICE bool is_mirror(std::size_t i) const {
    return both_ways && i % 2 == 1;
  }
  [[nodiscard]] VESPID_DEVICE vertex_id source(std::size_t i) const {
    return (is_mirror(i) ? batch.targets : batch.sources)[update(i)];
  }
  [[nodiscard]] VESPID_DEVICE vertex_id target(std::size_t i) const {
    return (is_mirror(i) ? batch.sources : batch.targets)[update(i)];
  }

  /// The rank that arc `i` goes to, or no_rank.
  VESPID_DEVICE std::uint32_t operator()(std::size_t i) const {
    const bool is_left_out = is_mirror(i) || (batch.drop_loops && batch.inserts(update(i)));
    return is_left_out && source(i) == target(i) ? no_rank : partition.owner(source(i));
  }
};

}  // namespace
}  // namespace VESPID_BACKEND

template <>
vertex_id run_check_batch(this_backend /*on*/, const batch_view& batch) {
  if (batch.count == 0) return 0;
  auto faults = make_zeros<batch_faults>(1);
  const vertex_id bound = reduce(
      batch.count, vertex_id{0},
      [batch, found = faults.data()] VESPID_DEVICE(std::size_t i) {
        const vertex_id larger = maximum{}(batch.sources[i], batch.targets[i]);
        check_update(batch, i, larger, *found);
        return batch.inserts(i) ? larger + 1 : 0;
      },
      maximum{});
  throw_if_faulty(read_back(faults.data()), batch);
  return bound;
}

template <>
packed_arcs run_pack_arcs(this_backend /*on*/, const batch_view& batch, const batch_form& form,
                          vertex_partition partition, bool both_ways) {
  const batch_arcs arcs{batch, partition, both_ways};
  rank_buckets owners(partition.ranks(), arcs.size(), arcs);
  packed_arcs packed{{this_device(), form, owners.size()}, owners.out()};
  owners.scatter(
      [arcs, form, out = packed.arcs.arrays()] VESPID_DEVICE(std::size_t i, std::size_t place) {
        const std::size_t update = arcs.update(i);
        out.rows[place] = arcs.partition.row(arcs.source(i));
        out.targets[place] = arcs.target(i);
        if (form.has_kinds) {
          out.kinds[place] = arcs.batch.inserts(update) ? update_kind::insert : update_kind::erase;
        }
        if (form.weights == weight_type::float32) {
          static_cast<float*>(out.weights)[place] = static_cast<float>(arcs.batch.weight(update));
        } else if (form.weights == weight_type::float64) {
          static_cast<double*>(out.weights)[place] = arcs.batch.weight(update);
        }
        VESPID_UNROLL
        for (std::size_t c = 0; c < max_value_columns; ++c) {
          const std::uint32_t width = form.column_widths[c];
          if (width == 0) continue;
          write_bits(out.columns[c], width, place, read_bits(arcs.batch.columns[c], width, update));
        }
      });
  return packed;
}

template <>
device_array<vertex_id> run_find_revived(this_backend /*on*/, const batch_view& batch,
                                         vertex_set_view erased) {
  const batch_arcs ends{batch, vertex_partition(1), true};
  return select<vertex_id>(
      ends.size(),
      [=] VESPID_DEVICE(std::size_t i) {
        return ends.batch.inserts(ends.update(i)) && erased.contains(ends.source(i));
      },
      [=] VESPID_DEVICE(std::size_t i) { return ends.source(i); });
}

template <>
arc_changes run_close_log(this_backend /*on*/, const shard_ref& own, change_log& log) {
  log.directed = own.directed;
  return reduce(
      log.count, arc_changes{},
      [own, keys = log.keys.data(), kinds = log.kinds.data()] VESPID_DEVICE(std::size_t i) {
        const arc_key key = keys[i];
        const vertex_id source = own.vertex(source_of(key));
        if (source != source_of(key)) keys[i] = key_of(source, target_of(key));
        const change_counts one{kinds[i] == change_kind::inserted, kinds[i] == change_kind::erased,
                                kinds[i] == change_kind::changed};
        return arc_changes{one, source == target_of(key) ? one : change_counts{}};
      });
}

template <>
edge_pairs run_edges_at(this_backend /*on*/, const shard_ref& own, vertex_set_view set) {
  edge_pairs edges;
  // The first pass only counts.
  for (const bool writes : {false, true}) {
    auto counter = make_zeros<std::size_t>(1);
    for_each_arc(own.lists(), [=, count = counter.data(), sources = edges.sources.data(),
                               targets = edges.targets.data()] VESPID_DEVICE(arc a) {
      const vertex_id source = own.vertex(a.source);
      if (!own.directed && source > a.target) return;
      if (!set.contains(source) && !set.contains(a.target)) return;
      const std::size_t place = add_together(*count, 1);
      if (!writes) return;
      sources[place] = source;
      targets[place] = a.target;
    });
    if (writes) break;
    const std::size_t count = read_back(counter.data());
    edges = {make_array<vertex_id>(count), make_array<vertex_id>(count)};
  }
  return edges;
}

template <>
coo_arrays run_own_arcs(this_backend on, const shard_ref& own) {
  const std::size_t count = own.view.arcs;
  coo_arrays arcs{make_array<vertex_id>(count), make_array<vertex_id>(count)};
  arc_outputs outputs{.sources = arcs.sources.data(),
                      .targets = arcs.targets.data(),
                      .column = own.view.out.values[0]};
  if (own.view.weights == weight_type::float32) {
    outputs.values = arcs.weights.emplace<device_array<float>>(this_device(), count).data();
    outputs.width = sizeof(float);
  } else if (own.view.weights == weight_type::float64) {
    outputs.values = arcs.weights.emplace<device_array<double>>(this_device(), count).data();
    outputs.width = sizeof(double);
  }
  run_export(on, own.lists(), outputs);
  for_each(count, [own, source = outputs.sources]
           VESPID_DEVICE(std::size_t i) { source[i] = own.vertex(source[i]); });
  return arcs;
}

template <>
std::uint64_t run_imbalance(this_backend /*on*/, const shard_ref& own) {
  auto total = make_zeros<std::uint64_t>(1);
  for_each_arc(own.lists(), [own, lists = own.lists(), sum = total.data()] VESPID_DEVICE(arc a) {
    const auto hash = [&](vertex_id u, vertex_id v) {
      return mix(mix(key_of(u, v)) + same_bits<std::uint64_t>(lists.weight(a.slot)));
    };
    const vertex_id source = own.vertex(a.source);
    atomic_add(*sum, hash(source, a.target) - hash(a.target, source));
  });
  return read_back(total.data());
}

}  // namespace vespid::detail
