// Works out what the updates of one arc come to, and which values the arc ends with.
//
// Any consecutive updates of an arc come to one `net_update`, and two of those combine into one.
// So the updates can be folded in any grouping, which repeats.hpp uses to fold many in parallel.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/order.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {

/// The values that each arc ends with, at the place of its last sorted key.
struct final_values {
  value_layout layout;
  void* columns[max_value_columns] = {};
};

/// What consecutive updates of an arc come to: an erasure, an insertion, or one and then the other.
struct net_update {
  static constexpr std::uint32_t no_update = ~0U;

  double weight = 0;
  std::uint32_t supplier = no_update;  ///< The update whose columns the arc takes.
  /// The update with the latest time, if the batch keeps latest times.
  std::uint32_t latest = no_update;
  bool erases = false;
  bool inserts = false;
  bool was_given_infinity = false;
};

inline namespace VESPID_BACKEND {

/// The rules by which one batch's updates combine in one store.
class update_folder {
 public:
  VESPID_DEVICE update_folder(const batch_view& batch, const value_layout& layout)
      : batch_(batch), layout_(layout) {}

  [[nodiscard]] VESPID_DEVICE net_update of_update(std::uint32_t update) const {
    if (!batch_.inserts(update)) return {.erases = true};
    const double weight = batch_.weight(update);
    return {.weight = rounded(weight),
            .supplier = update,
            .latest = update,
            .inserts = true,
            .was_given_infinity = std::isinf(weight)};
  }

  /// The arc as it is before the batch. `slot` may be no_slot.
  [[nodiscard]] VESPID_DEVICE net_update of_slot(const rows_view& rows, slot_id slot) const {
    if (slot == no_slot) return {.erases = true};
    double weight = 0;
    if (layout_.weights != weight_type::none) {
      weight = layout_.weights == weight_type::float32
                   ? static_cast<const float*>(rows.values[0])[slot]
                   : static_cast<const double*>(rows.values[0])[slot];
    }
    return {.weight = weight, .inserts = true, .was_given_infinity = std::isinf(weight)};
  }

  /// Folds `later` into `net`. The operation is associative, but for the rounding of sums.
  [[gnu::always_inline]] VESPID_DEVICE void append(net_update& net, const net_update& later) const {
    if (later.erases || !net.inserts) {
      net = later;
      net.erases = true;
      return;
    }
    if (batch_.latest.exists() &&
        (net.latest == net_update::no_update || time_of(later.latest) > time_of(net.latest))) {
      net.latest = later.latest;
    }
    const bool has_weights = batch_.given_weights != weight_type::none;
    if (batch_.duplicates == on_duplicate::sum) {
      net.supplier = later.supplier;
      net.weight += later.weight;
      net.was_given_infinity |= later.was_given_infinity;
    } else if (batch_.duplicates == on_duplicate::replace ||
               (batch_.duplicates == on_duplicate::least && has_weights &&
                later.weight < net.weight)) {
      net.supplier = later.supplier;
      if (has_weights) {
        net.weight = later.weight;
        net.was_given_infinity = later.was_given_infinity;
      }
    }
  }

  /// Whether a finite weight overflowed, or infinities of both signs were added.
  [[nodiscard]] VESPID_DEVICE bool loses_weight(const net_update& net) const {
    return std::isnan(net.weight) || (std::isinf(rounded(net.weight)) && !net.was_given_infinity);
  }

  /// Writes at `place` the values of an arc whose whole history is `net`. Returns whether any value
  /// differs from what the arc has at `slot`.
  [[nodiscard]] VESPID_DEVICE bool write_values(const net_update& net, const rows_view& rows,
                                                slot_id slot, const final_values& out,
                                                std::size_t place) const {
    bool differs = false;
    for (std::uint32_t c = 0; c < layout_.count; ++c) {
      const std::uint32_t width = layout_.widths[c];
      const std::uint64_t old = slot == no_slot ? 0 : read_bits(rows.values[c], width, slot);
      std::uint64_t bits = net.erases ? layout_.blank(c) : old;
      if (c < first_own()) {
        bits = width == 4 ? same_bits<std::uint32_t>(static_cast<float>(net.weight))
                          : same_bits<std::uint64_t>(net.weight);
      } else if (batch_.latest.exists() && c - first_own() == batch_.latest.column) {
        if (net.erases || time_of(net.latest) > order_of(old, batch_.latest.type)) {
          bits = read_bits(batch_.columns[batch_.latest.column], width, net.latest);
        }
      } else if (const void* given = batch_.columns[c - first_own()];
                 given != nullptr && net.supplier != net_update::no_update) {
        bits = read_bits(given, width, net.supplier);
      }
      write_bits(out.columns[c], width, place, bits);
      differs = differs || bits != old;
    }
    return differs;
  }

 private:
  /// Where the user's columns start among the values.
  [[nodiscard]] VESPID_DEVICE std::uint32_t first_own() const {
    return layout_.weights == weight_type::none ? 0 : 1;
  }

  [[nodiscard]] VESPID_DEVICE double rounded(double weight) const {
    return layout_.weights == weight_type::float32 ? static_cast<float>(weight) : weight;
  }

  [[nodiscard]] VESPID_DEVICE moment time_of(std::uint32_t update) const {
    const auto [column, type] = batch_.latest;
    return order_of(read_bits(batch_.columns[column], layout_.widths[first_own() + column], update),
                    type);
  }

  const batch_view& batch_;
  const value_layout& layout_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
