// Which of an archive's members is the graph. Their names decide; docs/exchange.md has the rules.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace vespid::detail {

/// Whether this member might be chosen, before the others are known. `wanted` is the user's choice:
/// a member's name or its last parts, or nothing.
bool could_be_chosen(std::string_view name, std::string_view wanted);

/// Throws invalid_input, listing the members, unless just one fits.
std::string choose_member(std::span<const std::string> names, std::string_view wanted,
                          std::string_view archive);

/// A member's name for a message: without the control characters that a terminal would obey.
std::string shown_name(std::string name);

}  // namespace vespid::detail
