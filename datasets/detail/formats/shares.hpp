// Which of a file's readers keeps an edge. It goes by the edge's two ends, in either order, so all
// that a file says of one edge meets in one reader.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

inline bool keeps(edge_share share, vertex_id u, vertex_id v) {
  return share.count == 1 || mix(edge_key(u, v, false)) % share.count == share.index;
}

/// While a file is read its labels have no ids yet, and their tokens differ from reader to reader.
inline bool keeps(edge_share share, std::string_view u, std::string_view v) {
  // 2 and 2.0 may turn out to be one vertex.
  const auto hash = [](std::string_view label) {
    if (label.ends_with(".0")) label.remove_suffix(2);
    return std::hash<std::string_view>{}(label);
  };
  return mix(hash(u) + hash(v)) % share.count == share.index;
}

/// move_to_end for the edges that `share` keeps. Returns how many there were in all.
inline std::size_t move_share(edge_share share, edge_list& piece, edge_list& all, double pieces) {
  const std::size_t listed = piece.sources.size();
  if (share.count > 1) {
    edge_choice chosen(listed);
    for (std::size_t i = 0; i < listed; ++i) {
      chosen[i] = keeps(share, piece.sources[i], piece.targets[i]) ? 1 : 0;
    }
    keep_edges(piece, chosen);
  }
  move_to_end(piece, all, pieces);
  return listed;
}

}  // namespace vespid::detail
