#include <vespid/algorithms/detail/incremental/groups/history.hpp>

#include <algorithm>
#include <cstddef>
#include <tuple>

namespace vespid::detail {
namespace {

/// The vertices that have left one group, or those that have entered it.
struct group_flow {
  vertex_id id;
  vertex_id size;  ///< The group's, after the update.
  vertex_id members = 0;
  vertex_id main_partner = no_vertex;  ///< The other group that most of them went to, or came from.
  vertex_id with_main_partner = 0;
};

/// By id, for the group `from` of each move.
std::vector<group_flow> outflows(std::vector<group_move> moves) {
  std::erase_if(moves, [](const group_move& one) { return one.from == no_vertex; });
  std::ranges::sort(moves, {}, [](const group_move& one) { return std::pair(one.from, one.to); });
  std::vector<group_flow> flows;
  vertex_id alike = 0;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const bool is_first = i == 0 || moves[i].from != moves[i - 1].from;
    if (is_first) flows.push_back({.id = moves[i].from, .size = moves[i].from_size});
    alike = !is_first && moves[i].to == moves[i - 1].to ? alike + 1 : 1;
    group_flow& flow = flows.back();
    ++flow.members;
    if (moves[i].to == no_vertex || alike <= flow.with_main_partner) continue;
    std::tie(flow.main_partner, flow.with_main_partner) = std::pair(moves[i].to, alike);
  }
  return flows;
}

}  // namespace

std::vector<group_event> history_of(std::span<const group_move> moves) {
  std::vector<group_move> turned(moves.begin(), moves.end());
  const std::vector<group_flow> leaving = outflows(turned);
  for (group_move& one : turned) one = {one.to, one.from, one.to_size, one.from_size};
  const std::vector<group_flow> entering = outflows(std::move(turned));

  using enum group_event::kind;
  std::vector<group_event> events;
  for (const group_flow& out : leaving) {
    const auto in = std::ranges::lower_bound(entering, out.id, {}, &group_flow::id);
    if (out.size > (in != entering.end() && in->id == out.id ? in->members : 0)) continue;
    events.push_back(
        {out.main_partner == no_vertex ? death : merge, out.id, out.main_partner, out.members});
  }
  for (const group_flow& in : entering) {
    if (in.size > in.members) continue;
    events.push_back(
        {in.main_partner == no_vertex ? birth : split, in.id, in.main_partner, in.size});
  }
  return events;
}

}  // namespace vespid::detail
