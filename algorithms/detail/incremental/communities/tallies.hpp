// The sums from which the communities' modularity follows, kept up arc by arc. They are in fixed
// point, so nothing drifts. leiden/volumes.hpp says how edges count.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include <vespid/algorithms/detail/incremental/groups/lasting_ids.hpp>
#include <vespid/algorithms/detail/leiden/weights.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// The total volume stays between these. Below, the modularity would lose digits.
inline constexpr mass most_total = mass{1} << mass_bits;
inline constexpr mass least_total = most_total / 16;

/// What a step does to the total volume. Past most_total, a sum only says that it is too large.
struct volume_change {
  mass gained = 0;
  mass lost = 0;

  VESPID_HOST_DEVICE volume_change operator+(const volume_change& other) const {
    return {minimum{}(gained + other.gained, 2 * most_total),
            minimum{}(lost + other.lost, 2 * most_total)};
  }
};

struct tallies_ref {
  weight_scale scale;
  volumes_ref<mass> vertices;
  volumes_ref<mass> groups;  ///< By id.
  mass* cut;                 ///< The weight of the arcs between communities.
  bool directed;

  /// What a changed arc gains. A weight that is bad, or too large for the scale, counts as too
  /// much.
  [[nodiscard]] VESPID_DEVICE mass gain_of(const graph_step& step, std::size_t i) const {
    const auto fixed = [&](double weight, change_kind absent) -> mass {
      if (step.kinds[i] == absent) return 0;
      const bool fits =
          weight >= 0 && std::ldexp(weight, scale.exponent) < static_cast<double>(most_total);
      return fits || !scale.use_weights ? scale(weight) : most_total;
    };
    return fixed(step.weight_after(i), change_kind::erased) -
           fixed(step.weight_before(i), change_kind::inserted);
  }

  /// How often an arc counts in the volume that leaves its source.
  [[nodiscard]] VESPID_DEVICE int times_counted(vertex_id u, vertex_id v) const {
    return directed || u == v ? 2 : 1;
  }

  VESPID_DEVICE void add_arc(const groups_ref& members, vertex_id u, vertex_id v, mass gain) const {
    const mass counted = gain * times_counted(u, v);
    atomic_add(vertices.out[u], counted);
    atomic_add(groups.out[members.id[u]], counted);
    members.dirty_groups.mark(members.id[u]);
    if (members.id[u] != members.id[v]) add_together(*cut, counted);
    if (!directed) return;
    atomic_add(vertices.in[v], counted);
    atomic_add(groups.in[members.id[v]], counted);
    members.dirty_groups.mark(members.id[v]);
  }

  VESPID_DEVICE void carry_volume(vertex_id v, vertex_id from, vertex_id to) const {
    groups.add(from, volume{} - vertices[v]);
    groups.add(to, vertices[v]);
  }
};

struct tallies {
  weight_scale scale{};
  bool directed = false;
  volume_array vertices;
  volume_array groups;
  device_array<mass> cut;
  mass total = 0;
  device_array<mass> by_chance;  ///< For each block of ids, in units of most_total.

  [[nodiscard]] tallies_ref ref() {
    return {scale, vertices.ref(), groups.ref(), cut.data(), directed};
  }

  void cover(vertex_id id_bound) {
    for (volume_array* volumes : {&vertices, &groups}) {
      lengthen(volumes->out, id_bound, {});
      lengthen(volumes->in, directed ? id_bound : 0, {});
    }
  }

  [[nodiscard]] volume_change change_in(const graph_step& step) {
    return detail::reduce(
        step.arcs, volume_change{}, [step, sums = ref()] VESPID_DEVICE(std::size_t i) {
          const mass gain = sums.gain_of(step, i) *
                            sums.times_counted(source_of(step.keys[i]), target_of(step.keys[i]));
          return volume_change{maximum{}(gain, mass{0}), maximum{}(-gain, mass{0})};
        });
  }

  /// `dirty` has the ids whose volumes have changed since the last call.
  double modularity(const dirty_blocks& dirty, double resolution) {
    const mass expected =
        sum_by_blocks(dirty, by_chance, [of = groups.view()] VESPID_DEVICE(std::size_t id) {
          const volume own = of[id];
          return static_cast<mass>(static_cast<double>(own.out) * static_cast<double>(own.in) /
                                   static_cast<double>(most_total));
        });
    if (total == 0) return 0;
    const auto whole = static_cast<double>(total);
    const double inside = static_cast<double>(total - read_back(cut.data())) / whole;
    const double share =
        static_cast<double>(expected) / whole * (static_cast<double>(most_total) / whole);
    return std::fma(-resolution, share, inside);
  }
};

/// A scale that leaves the total room to grow and to shrink. Throws as choose_scale does.
inline weight_scale roomy_scale(const graph_ref& graph, bool use_weights) {
  weight_scale scale = choose_scale(graph, use_weights);
  --scale.exponent;
  return scale;
}

/// Adds the vertices' volumes up by name. A vertex without volume may have no_vertex for a name.
inline volume_array volumes_by(const vertex_id* name, const volume_array& vertices) {
  volume_array sums{make_zeros<mass>(vertices.size()), make_zeros<mass>(vertices.in.size())};
  for_each(vertices.size(),
           [name, of = vertices.view(), out = sums.ref()] VESPID_DEVICE(std::size_t v) {
             if (!of[v].is_zero()) out.add(name[v], of[v]);
           });
  return sums;
}

struct list_volume {
  mass leaving = 0;
  mass cut = 0;

  VESPID_HOST_DEVICE list_volume operator+(const list_volume& other) const {
    return {leaving + other.leaving, cut + other.cut};
  }
};

inline tallies tally_afresh(const graph_ref& graph, weight_scale scale, const vertex_id* id) {
  tallies all{.scale = scale, .directed = graph.directed()};
  all.cover(graph.id_bound());
  const tallies_ref sums = all.ref();
  const auto whole = sum_lists<list_volume, list_volume>(
      list_set(graph),
      [=] VESPID_DEVICE(std::size_t, arc a) {
        const mass counted = scale(graph, a.slot) * sums.times_counted(a.source, a.target);
        return list_volume{counted, id[a.source] != id[a.target] ? counted : 0};
      },
      [=] VESPID_DEVICE(std::size_t v, list_volume own) {
        sums.vertices.out[v] = own.leaving;
        return own;
      });
  if (graph.directed()) {
    for_each_arc(graph, [=] VESPID_DEVICE(arc a) {
      atomic_add(sums.vertices.in[a.target], 2 * scale(graph, a.slot));
    });
  }
  all.groups = volumes_by(id, all.vertices);
  all.cut = make_filled(1, whole.cut);
  all.total = whole.leaving;
  return all;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
