// The vertices that live objects name, such as the sources of an incremental search. The position
// of such a vertex is not given to another id, even while the vertex is absent.
#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/forks.hpp>

namespace vespid::detail {

class pinned_vertices {
 public:
  /// The vertices stay pinned for as long as this lives. It may outlive the graph.
  using pin = std::shared_ptr<const std::vector<vertex_id>>;

  [[nodiscard]] pin add(std::vector<vertex_id> vertices) {
    pin made = std::make_shared<const std::vector<vertex_id>>(std::move(vertices));
    const std::scoped_lock lock(mutex_);
    std::erase_if(pins_, [](const auto& held) { return held.expired(); });
    pins_.push_back(made);
    return made;
  }

  [[nodiscard]] std::vector<vertex_id> all() {
    const std::scoped_lock lock(mutex_);
    std::vector<vertex_id> vertices;
    for (const auto& held : pins_) {
      if (const pin alive = held.lock())
        vertices.insert(vertices.end(), alive->begin(), alive->end());
    }
    return vertices;
  }

 private:
  fork_aware_mutex mutex_;
  std::vector<pin::weak_type> pins_;
};

}  // namespace vespid::detail
