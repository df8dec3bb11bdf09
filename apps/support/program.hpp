// Finds the command, and turns whatever it throws into a message and an exit status.
#pragma once

#include <string_view>
#include <vector>

#include "command.hpp"

namespace vespid::app {

struct program {
  std::string_view name;
  std::string_view purpose;
  std::string_view first_steps;  ///< Lines of examples.
  std::vector<command> commands;
  std::function<void(const arguments&)> before_command;
};

/// Returns the exit status.
int run_program(const program& self, graph_backend& backend, int argc, char** argv);

}  // namespace vespid::app
