// Updates of arcs on their way to a shard: a row and a target each, and whatever else the batch
// has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vespid/distributed/detail/network.hpp>
#include <vespid/graph/detail/batch_view.hpp>

namespace vespid::detail {

/// What the updates of a batch carry. All ranks have agreed on the form.
struct batch_form {
  bool has_kinds = false;
  update_kind only_kind = update_kind::insert;
  on_duplicate duplicates = on_duplicate::replace;
  weight_type weights = weight_type::none;
  std::uint8_t column_widths[max_value_columns] = {};  ///< 0 for a column that is left out.
  column_type column_types[max_value_columns] = {};
  latest_column latest;
};

/// The arrays that the batch's form leaves out are null.
struct arc_arrays {
  vertex_id* rows = nullptr;
  vertex_id* targets = nullptr;
  update_kind* kinds = nullptr;
  void* weights = nullptr;
  void* columns[max_value_columns] = {};
};

class arc_buffer {
 public:
  arc_buffer() = default;
  arc_buffer(device where, const batch_form& form, std::size_t count) : form_(form), count_(count) {
    const auto add = [&](std::size_t width) -> void* {
      if (width == 0) return nullptr;
      widths_.push_back(width);
      return storage_.emplace_back(where, count * width).data();
    };
    arrays_.rows = static_cast<vertex_id*>(add(sizeof(vertex_id)));
    arrays_.targets = static_cast<vertex_id*>(add(sizeof(vertex_id)));
    arrays_.kinds = static_cast<update_kind*>(add(form.has_kinds ? sizeof(update_kind) : 0));
    if (form.weights != weight_type::none) {
      arrays_.weights = add(form.weights == weight_type::float32 ? sizeof(float) : sizeof(double));
    }
    for (std::size_t c = 0; c < max_value_columns; ++c) {
      arrays_.columns[c] = add(form.column_widths[c]);
    }
  }

  [[nodiscard]] const arc_arrays& arrays() const { return arrays_; }

  [[nodiscard]] batch_view view() const {
    batch_view batch{.count = count_,
                     .sources = arrays_.rows,
                     .targets = arrays_.targets,
                     .kinds = arrays_.kinds,
                     .only_kind = form_.only_kind,
                     .duplicates = form_.duplicates,
                     .given_weights = form_.weights,
                     .weights = arrays_.weights,
                     .latest = form_.latest};
    for (std::size_t c = 0; c < max_value_columns; ++c) batch.columns[c] = arrays_.columns[c];
    return batch;
  }

  /// Collective. Sends each rank its stretch, and returns what arrives.
  [[nodiscard]] arc_buffer send(network& net, const std::vector<stretch>& out) const {
    const route way = net.plan(out);
    arc_buffer arrived(net.device(), form_, way.arriving());
    std::vector<message_array> all;
    all.reserve(storage_.size());
    for (std::size_t i = 0; i < storage_.size(); ++i) {
      all.push_back({storage_[i].data(), arrived.storage_[i].data(), widths_[i]});
    }
    net.exchange(way, all);
    return arrived;
  }

 private:
  batch_form form_;
  std::size_t count_ = 0;
  std::vector<device_array<std::byte>> storage_;
  std::vector<std::size_t> widths_;
  arc_arrays arrays_;
};

}  // namespace vespid::detail
