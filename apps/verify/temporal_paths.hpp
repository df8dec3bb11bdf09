// Time-respecting paths by a serial sweep over all events for each hop, for --verify.
#pragma once

#include <vespid/algorithms/temporal/paths.hpp>

namespace vespid::app {

/// Throws error unless each vertex has the sweep's time and hops.
void verify_temporal_paths(const event_graph& g, vertex_id origin,
                           const temporal_path_options& options, const temporal_paths& found);

}  // namespace vespid::app
