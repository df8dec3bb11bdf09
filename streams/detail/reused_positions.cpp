#include <vespid/streams/detail/reused_positions.hpp>

#include <algorithm>
#include <numeric>
#include <optional>

#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {

reused_positions::reused_positions(vertex_labels& labels)
    : labels_(labels),
      own_positions_(labels.size()),
      positions_(labels.size()),
      is_free_(labels.size()) {
  std::iota(positions_.begin(), positions_.end(), vertex_id{0});
  numbers_ = positions_;
  for (vertex_id v = 0; v < labels.size(); ++v) names_.push_back(labels[v]);
}

void reused_positions::place(ready_batch& next, const event_graph& events) {
  set_free(events.reusable_positions(free_count_).to_host());
  names_.append(next.new_labels);
  positions_.resize(names_.size(), no_vertex);
  may_know_new_numbers_ |= next.first_number != first_number_;
  update_batch& batch = next.batch;
  constexpr std::size_t rows_ahead = 16;
  const std::size_t rows = batch.kinds.size();
  for (std::size_t i = 0; i < rows; ++i) {
    for (vertex_id* end : {&batch.sources[i], &batch.targets[i]}) {
      if (*end < own_positions_) continue;
      if (i + rows_ahead < rows) prefetch(&positions_[end[rows_ahead] - first_number_]);
      const vertex_id known = positions_[*end - first_number_];
      *end = known < free_bit ? known : position_for(*end);
    }
  }
  batch.num_vertices = labels_.size();
  forget_before(next.first_number);
}

std::string reused_positions::save() const {
  std::string bytes;
  std::for_each(free_.rbegin(), free_.rend(), [&](vertex_id v) {
    if (is_free_[v]) bytes.append(reinterpret_cast<const char*>(&v), sizeof(v));
  });
  return bytes;
}

void reused_positions::restore(std::string_view saved) {
  std::vector<vertex_id> absent(saved.size() / sizeof(vertex_id));
  saved.copy(reinterpret_cast<char*>(absent.data()), absent.size() * sizeof(vertex_id));
  std::erase_if(absent, [&](vertex_id v) { return v >= is_free_.size(); });
  set_free(absent);
}

void reused_positions::set_free(const std::vector<vertex_id>& absent) {
  if (absent.empty()) return;
  own_positions_ = 0;
  is_free_.assign(is_free_.size(), false);
  for (const vertex_id v : absent) {
    is_free_[v] = true;
    const vertex_id number = numbers_[v] - first_number_;
    if (number < positions_.size() && positions_[number] == v) positions_[number] |= free_bit;
  }
  free_.assign(absent.rbegin(), absent.rend());
  free_count_ = static_cast<vertex_id>(absent.size());
  ++rounds_;
  renamed_.clear();
}

// A free position keeps its label until it is taken, so a vertex that comes back in time keeps it.
vertex_id reused_positions::position_for(vertex_id number) {
  vertex_id& position = positions_[number - first_number_];
  const std::string_view name = names_[number - first_number_];
  std::optional<vertex_id> own;
  if (may_know_new_numbers_) {
    own = labels_.find(name);
  } else if (position != no_vertex && labels_[position - free_bit] == name) {
    own = position - free_bit;
  }
  while (!free_.empty() && !is_free_[free_.back()]) free_.pop_back();
  if (own) {
    position = *own;
  } else if (!free_.empty()) {
    position = free_.back();
    label_access::rename(labels_, position, name);
    renamed_.push_back(position);
  } else {
    position = labels_.size();
    label_access::append(labels_, name);
    is_free_.push_back(false);
    numbers_.emplace_back();
  }
  if (is_free_[position]) --free_count_;
  is_free_[position] = false;
  numbers_[position] = number;
  if (number == own_positions_ && position == number) ++own_positions_;
  return position;
}

void reused_positions::forget_before(vertex_id number) {
  const vertex_id count = number - first_number_;
  if (count == 0) return;
  own_positions_ = 0;
  text_list rest;
  for (std::size_t i = count; i < names_.size(); ++i) rest.push_back(names_[i]);
  names_ = std::move(rest);
  positions_.erase(positions_.begin(), positions_.begin() + count);
  first_number_ = number;
}

}  // namespace vespid::detail
