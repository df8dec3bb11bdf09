// What the words of a header say about its columns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

using column_roles = std::vector<column_role>;

inline bool is_end(column_role role) {
  return role == column_role::source || role == column_role::target;
}

/// The role that one name gives its column, in any case and however its words are joined. "sign"
/// gives none, since it may stand for trust.
column_role role_of(std::string_view name);

/// Each name's role. If no two name the ends, names such as head and tail or node1 and node2 do.
/// A header may offer no pair of ends, or several.
column_roles roles_of(std::span<const std::string_view> names);

/// Whether the names have a word for each end that no vertex is likely to be called.
bool names_both_ends(std::span<const std::string_view> names);
/// Whether `id` differs from the two names as they differ from each other, as node3 does from node1
/// and node2. They are then ids too.
bool continues_series(std::string_view first, std::string_view second, std::string_view id);
/// Whether a name has a word that is common in headers, such as "from" in from_user.
bool has_header_word(std::string_view name);

/// Whether there are one source, one target, and no other role twice.
bool describes_an_edge(const column_roles& columns);
std::optional<std::size_t> column_of(column_role role, const column_roles& columns);

}  // namespace vespid::detail
