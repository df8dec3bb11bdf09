#include <vespid/streams/detail/id_numbering.hpp>

#include <numeric>
#include <utility>

#include <vespid/datasets/detail/labels/label_text.hpp>

namespace vespid::detail {
namespace {

id_map with_texts_for_numbers(const id_map& numbers) {
  std::vector<vertex_id> positions(numbers.size());
  std::iota(positions.begin(), positions.end(), vertex_id{0});
  id_list ids;
  ids.make_texts();
  for (const std::int64_t id : numbers.ids_at(positions).values.to_host()) ids.push_back(id);
  id_map texts(id_kind::text, numbers.device());
  texts.commit(texts.propose(ids.column()));
  return texts;
}

}  // namespace

id_numbering::id_numbering(const vertex_labels& known, device where, bool forgets)
    : map_(id_kind::number, where), forgets_(forgets) {
  constexpr std::size_t added_together = std::size_t{1} << 20;
  id_list ids;
  for (vertex_id v = 0; v < known.size(); ++v) {
    const std::string label = known[v];
    const std::uint64_t value = natural_value(label);
    value == not_natural ? ids.push_back(label) : ids.push_back(static_cast<std::int64_t>(value));
    if (ids.size() < added_together && v + 1 < known.size()) continue;
    add(ids);
    ids.clear();
  }
}

void id_numbering::number(record_block& block) {
  if (forgets_ && map_.size() >= most_remembered_ids) {
    first_number_ += map_.size();
    map_ = id_map(map_.kind(), map_.device());
  }
  vertex_id next = map_.size();
  const id_proposal found = add(block.ids);
  block.ends.resize(found.positions().size());
  device_scope(map_.device())
      ->copy(block.ends.data(), found.positions().data(), found.positions().size_bytes());
  const vertex_id end_of_new = map_.size();
  for (std::size_t i = 0; next < end_of_new; ++i) {
    if (block.ends[i] != next) continue;
    block.ids.copy_as_text(i, block.new_labels);
    ++next;
  }
  block.first_number = first_number_;
  if (first_number_ == 0) return;
  for (vertex_id& end : block.ends) end += first_number_;
}

id_proposal id_numbering::add(id_list& ids) {
  if (ids.has_texts() && map_.kind() == id_kind::number) map_ = with_texts_for_numbers(map_);
  if (map_.kind() == id_kind::text) ids.make_texts();
  id_proposal found = map_.propose(ids.column(), id_order::first_seen);
  map_.commit(found);
  return found;
}

}  // namespace vespid::detail
