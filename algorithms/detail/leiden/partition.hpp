// A division of a level's nodes into parts.
#pragma once

#include <cstddef>

#include <vespid/algorithms/detail/leiden/level.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct partition_ref {
  vertex_id* label;
  volumes_ref<mass> volumes;

  VESPID_DEVICE void move(vertex_id v, volume own, vertex_id to) const {
    volumes.add(label[v], volume{} - own);
    volumes.add(to, own);
    label[v] = to;
  }
};

/// Labels are node ids, so there is always a free label for a node that is better off alone.
struct partition {
  device_array<vertex_id> label;  ///< Each node's label.
  volume_array volumes;           ///< Each part's volume, indexed by its label.

  [[nodiscard]] partition_ref ref() { return {label.data(), volumes.ref()}; }
};

inline partition copy_of(const partition& parts) {
  return {{this_device(), parts.label}, copy_of(parts.volumes)};
}

inline device_array<vertex_id> own_ids(vertex_id count) {
  return tabulate<vertex_id>(count,
                             [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
}

inline partition singletons(const level& nodes) {
  return {own_ids(nodes.size()), copy_of(nodes.volumes)};
}

/// The same parts, each labelled by its smallest member. `labels` may be any indices of `volumes`.
inline partition label_by_smallest(device_array<vertex_id> labels, const volume_array& volumes) {
  const std::size_t count = labels.size();
  auto smallest_array = make_filled(volumes.size(), no_vertex);
  partition parts{std::move(labels), make_volumes(count, volumes.directed())};
  vertex_id* const smallest = smallest_array.data();
  const partition_ref out = parts.ref();

  for_each(count, [=] VESPID_DEVICE(std::size_t v) {
    lower_to(smallest[out.label[v]], static_cast<vertex_id>(v));
  });
  for_each(count, [=, before = volumes.view()] VESPID_DEVICE(std::size_t v) {
    const vertex_id old = out.label[v];
    out.label[v] = smallest[old];
    out.volumes.set(v, smallest[old] == v ? before[old] : volume{});
  });
  return parts;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
