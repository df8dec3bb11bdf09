// A graph's lists, brought to the host for a serial algorithm.
//
// A walk along a chain of scattered ids misses the cache at every step. So the device first gives
// each id a *place*, near the places of its neighbours, and the copy is numbered by places. They
// differ from run to run, so no result may depend on them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <vespid/algorithms/detail/serial/serial.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class host_copy {
 public:
  explicit host_copy(const graph_ref& graph, bool with_weights = false);

  [[nodiscard]] const host_lists& lists() const { return lists_; }

  /// `ids` are on the device.
  [[nodiscard]] std::vector<vertex_id> places_of(std::span<const vertex_id> ids) const;
  /// no_vertex stays as it is.
  [[nodiscard]] vertex_id place_of(vertex_id v) const;

  /// Brings a value for each place to the device, in the order of ids. `out` gets its bits.
  template <class T, class Out>
  void write_by_id(const std::vector<T>& by_place, Out* out) const {
    const device_array<T> values(this_device(), by_place);
    for_each(places_.size(), [out, value = values.data(), place = places_.data()]
             VESPID_DEVICE(std::size_t v) { out[v] = same_bits<Out>(value[place[v]]); });
  }

  template <class T>
  [[nodiscard]] device_array<T> by_id(const std::vector<T>& by_place) const {
    auto values = make_array<T>(places_.size());
    write_by_id(by_place, values.data());
    return values;
  }

 private:
  device_array<vertex_id> places_;  ///< By id.
  host_lists lists_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
