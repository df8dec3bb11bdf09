#include <vespid/graph/ids/id_map.hpp>

#include <algorithm>
#include <atomic>
#include <utility>

#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/ids/detail/staged_ids.hpp>
#include <vespid/graph/ids/detail/store.hpp>
#include <vespid/parallel/detail/interruption.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

namespace mapping = detail::id_mapping;

// Tickets are unique in the process, so that no map takes another's proposal.
std::uint64_t next_proposal_ticket() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

id_map::id_map(id_kind kind, vespid::device where)
    : store_(std::make_unique<mapping::store>(kind, where)) {}

id_map id_map::placed(id_kind kind, vespid::device where, const id_column& ids,
                      std::span<const vertex_id> positions, vertex_id bound,
                      std::span<const vertex_id> free) {
  id_map map(kind, where);
  map.commit(map.propose(ids, id_order::first_seen));
  if (map.size() != ids.size() || ids.size() != positions.size() || bound > absent) {
    throw invalid_input("the ids must be distinct, and each needs a position below 2^31 - 1");
  }
  detail::dispatch(where, nullptr, [&](auto on) {
    detail::staging copies(where);
    mapping::run_place(on, *map.store_, copies.bring(positions), copies.bring(free), bound);
  });
  return map;
}

id_map::id_map(id_map&&) noexcept = default;
id_map& id_map::operator=(id_map&&) noexcept = default;
id_map::~id_map() = default;

id_kind id_map::kind() const noexcept { return store_->kind; }
device id_map::device() const noexcept { return store_->where; }
vertex_id id_map::size() const noexcept { return store_->size; }

vertex_id id_map::bound() const noexcept { return store_->bound(); }

device_array<vertex_id> id_map::taken_positions() const {
  return detail::dispatch(device(), nullptr,
                          [&](auto on) { return mapping::run_positions(on, *store_); });
}

device_array<vertex_id> id_map::find(const id_column& ids, stream work) const {
  const std::scoped_lock lock(store_->mutex);
  return detail::dispatch(device(), work, [&](auto on) {
    return mapping::run_find(on, *store_, mapping::staged_ids(kind(), device(), ids, {}, {}));
  });
}

id_array id_map::ids_at(std::span<const vertex_id> positions, stream work) const {
  const std::scoped_lock lock(store_->mutex);
  return detail::dispatch(device(), work, [&](auto on) {
    detail::staging copies(device());
    return mapping::run_ids_at(on, *store_, copies.bring(positions));
  });
}

id_proposal id_map::propose(const id_column& sources, const id_column& targets,
                            std::span<const update_kind> kinds, id_order order, stream work) {
  const std::scoped_lock lock(store_->mutex);
  const detail::uninterruptible whole_change;
  id_proposal proposal;
  detail::dispatch(device(), work, [&](auto on) {
    const mapping::staged_ids batch(kind(), device(), sources, targets, kinds);
    mapping::plan planned = mapping::run_propose(on, *store_, batch, order);
    proposal.positions_ = std::move(planned.positions);
    proposal.new_ids_ = planned.new_ids;
  });
  proposal.sources_ = sources.size();
  proposal.first_new_ = size();
  proposal.ticket_ = store_->latest_ticket = next_proposal_ticket();
  return proposal;
}

id_proposal id_map::propose(const id_column& vertices, id_order order, stream work) {
  return propose(vertices, {}, {}, order, work);
}

void id_map::commit(const id_proposal& proposal, vertex_id most) {
  const std::scoped_lock lock(store_->mutex);
  if (proposal.ticket_ != store_->latest_ticket) {
    throw invalid_input("only an id map's latest proposal can be committed");
  }
  const vertex_id end = proposal.first_new_ + std::min(proposal.new_ids_, most);
  if (end <= size()) return;
  const detail::uninterruptible whole_change;
  detail::dispatch(device(), nullptr, [&](auto on) { mapping::run_commit(on, *store_, end); });
}

}  // namespace vespid
