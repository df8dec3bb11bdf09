// Works out what the updates of one arc come to, and which values the arc ends with.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <vespid/graph/detail/batch/order.hpp>
#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {

/// The values that each arc ends with, at the place of its last sorted key.
struct final_values {
  value_layout layout;
  void* columns[max_value_columns] = {};
};

inline namespace VESPID_BACKEND {

/// One arc, as its updates are applied one by one.
class arc_history {
 public:
  /// `slot` is where the arc is now, or no_slot.
  VESPID_DEVICE arc_history(const batch_view& batch, const rows_view& rows,
                            const value_layout& layout, slot_id slot)
      : batch_(batch), rows_(rows), layout_(layout), slot_(slot), present_(slot != no_slot) {
    if (present_ && layout.weights != weight_type::none) {
      weight_ = layout.weights == weight_type::float32
                    ? static_cast<const float*>(rows.values[0])[slot]
                    : static_cast<const double*>(rows.values[0])[slot];
      was_given_infinity_ = std::isinf(weight_);
    }
  }

  VESPID_DEVICE void erase() { present_ = false; }

  VESPID_DEVICE void insert(std::uint32_t update) {
    const bool brings_weight = batch_.given_weights != weight_type::none;
    const double weight = rounded(batch_.weight(update));
    const bool adds = present_ && batch_.duplicates == on_duplicate::sum;
    const bool replaces = !present_ || brings_weight;
    if (!present_) {
      present_ = renewed_ = true;
      weight_ = weight;
    } else if (batch_.duplicates == on_duplicate::keep ||
               (batch_.duplicates == on_duplicate::least && !(brings_weight && weight < weight_))) {
      return;
    } else if (brings_weight) {
      weight_ = adds ? rounded(weight_ + weight) : weight;
    }
    if (replaces)
      was_given_infinity_ = std::isinf(batch_.weight(update)) || (adds && was_given_infinity_);
    supplier_ = update;
  }

  /// A finite weight overflowed, or infinities of both signs were added.
  [[nodiscard]] VESPID_DEVICE bool weight_is_lost() const {
    return std::isnan(weight_) || (std::isinf(weight_) && !was_given_infinity_);
  }

  /// Writes the arc's values at `place`, and returns whether any differs from what it had.
  [[nodiscard]] VESPID_DEVICE bool write_values(const final_values& out, std::size_t place) const {
    const std::uint32_t first_own = layout_.weights == weight_type::none ? 0 : 1;
    bool differs = false;
    for (std::uint32_t c = 0; c < layout_.count; ++c) {
      const std::uint32_t width = layout_.widths[c];
      const std::uint64_t old = slot_ == no_slot ? 0 : read_bits(rows_.values[c], width, slot_);
      std::uint64_t bits = renewed_ ? 0 : old;
      if (c < first_own) {
        bits = weight_bits();
      } else if (const void* given = batch_.columns[c - first_own];
                 given != nullptr && supplier_ != no_update) {
        bits = read_bits(given, width, supplier_);
      }
      write_bits(out.columns[c], width, place, bits);
      differs = differs || bits != old;
    }
    return differs;
  }

 private:
  static constexpr std::uint32_t no_update = ~0U;

  [[nodiscard]] VESPID_DEVICE double rounded(double weight) const {
    return layout_.weights == weight_type::float32 ? static_cast<float>(weight) : weight;
  }

  [[nodiscard]] VESPID_DEVICE std::uint64_t weight_bits() const {
    std::uint64_t bits = 0;
    const auto narrow = static_cast<float>(weight_);
    if (layout_.weights == weight_type::float32) {
      memcpy(&bits, &narrow, sizeof narrow);
    } else {
      memcpy(&bits, &weight_, sizeof weight_);
    }
    return bits;
  }

  const batch_view& batch_;
  const rows_view& rows_;
  const value_layout& layout_;
  slot_id slot_;
  bool present_;
  bool renewed_ = false;  ///< It was inserted while absent, so it keeps nothing.
  bool was_given_infinity_ = false;
  double weight_ = 0;
  std::uint32_t supplier_ = no_update;  ///< The update whose columns it takes.
};

/// Applies the updates of the arc whose last key, an insertion, is at `last`.
VESPID_DEVICE inline void fold_updates(arc_history& history, const batch_view& batch,
                                       const sorted_keys& sorted, std::size_t last) {
  const arc_key* const keys = sorted.keys.current;
  const std::uint32_t* const updates = sorted.updates.current;
  // Nothing before the latest erasure counts; among plain replacements, only the last does.
  const bool last_decides = batch.kinds == nullptr && batch.duplicates == on_duplicate::replace;
  std::size_t first = last;
  for (; !last_decides && first > 0 && keys[first - 1] == keys[last]; --first) {
    if (!batch.inserts(updates[first - 1])) {
      history.erase();
      break;
    }
  }
  for (std::size_t i = first; i <= last; ++i) history.insert(updates[i]);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
