// A command's result: the facts that all share, and where it goes.
#pragma once

#include <optional>
#include <string>

#include <vespid/graph/graph.hpp>

#include "command.hpp"
#include "report.hpp"

namespace vespid::app {

/// `vertices`, `edges`, `directed` and `device`, and in vespid-mpi `ranks`.
facts facts_about(const graph& g);

/// Throws usage_error if it is the name of a format that Vespid does not write.
void check_output_name(const std::string& file);
/// Fails before the work is done, if `file` cannot be written or would be mixed with JSON.
void check_output(const arguments& given, const std::string& file);
/// As JSON or as a summary, which makes way if `file` is standard output.
void print_result(const arguments& given, const facts& all, const std::optional<std::string>& file);

}  // namespace vespid::app
