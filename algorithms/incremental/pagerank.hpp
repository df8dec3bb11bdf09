// PageRank that stays current as the graph changes.
#pragma once

#include <memory>

#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/pagerank.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<pagerank_result>> follow_pagerank(backend<device_kind::cpu>,
                                                                  const graph& g,
                                                                  const pagerank_options& options);
std::unique_ptr<result_follower<pagerank_result>> follow_pagerank(backend<device_kind::cuda>,
                                                                  const graph& g,
                                                                  const pagerank_options& options);
}  // namespace vespid::detail

namespace vespid::incremental {

/// After every update the ranks meet the tolerance as those of vespid::pagerank do. `iterations`
/// counts the last update's passes over all arcs, of which a small batch may need none.
///
/// The personalization is copied, and gives 0 to vertices that are added later. `start` serves only
/// the first result. Updates throw invalid_input while vespid::pagerank would.
class pagerank : public live_result<pagerank_result> {
 public:
  explicit pagerank(const graph& g, const pagerank_options& options = {}, stream work = {})
      : live_result(detail::dispatch(
            g.device(), work, [&](auto on) { return detail::follow_pagerank(on, g, options); })) {}
};

}  // namespace vespid::incremental
