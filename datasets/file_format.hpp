// The kinds of graph file. docs/formats.md and docs/exchange.md say how each is read and written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace vespid {

enum class file_format : std::uint8_t {
  metis,
  dimacs,
  mtx,
  edges,
  adjacency,
  graphalytics,
  updates,
  vespid,
  graphml,
  gml,
  pajek,
  sif,
};

/// The enumerator's own name.
std::string_view format_name(file_format format);
/// Throws invalid_input, listing the formats, if none has this name.
file_format format_named(std::string_view name);

/// The format that the file's extension suggests, if any. A codec's extension is passed over.
std::optional<file_format> format_by_extension(const std::filesystem::path& file);

}  // namespace vespid
