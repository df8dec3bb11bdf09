// Formats that Vespid knows but neither reads nor writes. Each refusal names one, and says what to
// do.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace vespid::detail {

// The first three throw invalid_input, about the file that messages call `name`, if it is one.

/// For what cannot be UTF-8 text, whatever the options say. `start` is its first line or more.
void refuse_foreign_bytes(std::string_view start, std::string_view name);
/// For workbooks and the like, which are zip archives.
void refuse_foreign_archive(std::span<const std::string> members, std::string_view name);
/// For text that only might pass for an edge list. The file's extension counts only for the formats
/// that nothing else gives away.
void refuse_foreign_text(std::string_view head, const std::filesystem::path& file,
                         std::string_view name);

/// Throws invalid_input if a file of this name would be taken for an archive or a foreign format.
void refuse_foreign_output(const std::filesystem::path& file);

/// Whether it is the one kind of XML that is not foreign, or may yet turn out to be.
bool starts_graphml(std::string_view head);

}  // namespace vespid::detail
