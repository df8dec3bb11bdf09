// The sizes past which a file is refused. docs/formats.md states them.
#pragma once

#include <cstddef>

namespace vespid::detail {

/// A METIS line lists all of a vertex's neighbours: this is room for some 25 million.
inline constexpr std::size_t longest_line = std::size_t{1} << 28;
/// A quoted field that is still open after so many bytes is taken for a stray quote.
inline constexpr std::size_t longest_quoted_field = std::size_t{1} << 20;
inline constexpr std::size_t longest_label = std::size_t{1} << 16;
/// A table may have as many columns as a spreadsheet can.
inline constexpr std::size_t most_columns = std::size_t{1} << 14;
/// How deep XML elements may be nested. GraphML needs about ten, and two more for each graph inside
/// a graph.
inline constexpr std::size_t deepest_nesting = 1000;
/// Layers of compression are limited, since a file can be made that unpacks to itself.
inline constexpr std::size_t most_compressions = 3;
/// An archive from a pipe is held in memory up to this size, so that it can be listed first.
inline constexpr std::size_t longest_held_archive = std::size_t{1} << 25;

}  // namespace vespid::detail
