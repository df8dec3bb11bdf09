// The records of a record_feed, checked and copied.
#pragma once

#include <memory>
#include <string>

#include <vespid/datasets/read_options.hpp>
#include <vespid/streams/detail/record_source.hpp>
#include <vespid/streams/record_feed.hpp>

namespace vespid::detail {

/// Waits for the first records. `position` names the column of the caller's own positions, or is
/// empty. The graph keeps that column only if `options.keep` names it.
std::unique_ptr<record_source> open_feed_records(record_feed feed, const read_options& options,
                                                 const std::string& position);

}  // namespace vespid::detail
