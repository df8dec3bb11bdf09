// The records of an edge list or an update stream, in a file or a pipe.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include <vespid/datasets/read_options.hpp>
#include <vespid/streams/detail/record_source.hpp>

namespace vespid::detail {

/// The caller can do nothing before it has `first_needed` records, so waiting for those is free.
/// `position` names the column of the caller's own positions, or is empty.
std::unique_ptr<record_source> open_file_records(const std::filesystem::path& file,
                                                 read_options options, std::size_t first_needed,
                                                 const std::string& position);

}  // namespace vespid::detail
