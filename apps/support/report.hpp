// What the program says: results on standard output, and all else on standard error.
#pragma once

#include <cstdio>
#include <span>

#include <vespid/datasets/read_options.hpp>
#include <vespid/parallel/message.hpp>
#include <vespid/streams/facts.hpp>

namespace vespid::app {

// Each of these has flushed its output when it returns, and throws error if that fails.
void print_json(const facts& all);
void print_summary(const facts& all, std::FILE* to = stdout);
/// One line of a table. Facts within facts are columns too, as are those of a list's first item.
void print_row(const facts& all, bool with_heading);
void flush_results();

/// A value as JSON.
std::string json_text(const fact::value_type& value);

void print_notices(std::span<const message> notices);
void print_notice(const message& notice);

/// Shows on a terminal how far a long read has got, and wipes that when its last copy is gone.
progress_callback show_progress();

}  // namespace vespid::app
