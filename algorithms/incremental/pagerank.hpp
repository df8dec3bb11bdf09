// PageRank that stays current as the graph changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/incremental/saved_state.hpp>
#include <vespid/algorithms/pagerank.hpp>

namespace vespid::detail {

class rank_follower : public result_follower<pagerank_result, double> {
 public:
  using result_follower::result_follower;

  [[nodiscard]] virtual std::vector<scored_vertex> leaders(std::size_t count) const = 0;
  [[nodiscard]] virtual saved_state save() const = 0;
};

std::unique_ptr<rank_follower> follow_pagerank(backend<device_kind::cpu>, const graph& g,
                                               const pagerank_options& options,
                                               const saved_state& saved);
std::unique_ptr<rank_follower> follow_pagerank(backend<device_kind::cuda>, const graph& g,
                                               const pagerank_options& options,
                                               const saved_state& saved);

}  // namespace vespid::detail

namespace vespid::incremental {

/// After every update the ranks meet the tolerance as those of vespid::pagerank do. changed() has
/// the ranks that have moved by more than `report_above` of what it last gave for them. result()
/// writes every rank, and no other call does.
///
/// The personalization is copied, and gives 0 to vertices that are added later. `start` serves only
/// the first result, unless `iterations` is set. Updates throw invalid_input while vespid::pagerank
/// would.
class pagerank : public live_result<pagerank_result, double, detail::rank_follower> {
 public:
  explicit pagerank(const graph& g, const pagerank_options& options = {}, stream work = {})
      : pagerank(g, options, saved_state(), work) {}
  /// On the graph and with the options of the object that was saved, it goes on as that would have.
  pagerank(const graph& g, const pagerank_options& options, const saved_state& saved,
           stream work = {})
      : live_result(detail::dispatch(g.device(), work, [&](auto on) {
          return detail::follow_pagerank(on, g, options, saved);
        })) {}

  /// The last update's passes over all arcs, of which a small batch mostly needs none.
  [[nodiscard]] std::uint32_t iterations() const { return current().result.iterations; }
  [[nodiscard]] bool converged() const { return current().result.converged; }
  /// The `count` vertices of highest rank, and all that tie with the last; best first.
  [[nodiscard]] std::vector<scored_vertex> leaders(std::size_t count) const {
    return current().read([&] { return current().leaders(count); });
  }
  [[nodiscard]] saved_state save() const { return current().save(); }
};

}  // namespace vespid::incremental
