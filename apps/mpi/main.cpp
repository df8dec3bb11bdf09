// vespid-mpi: some of vespid's own commands, on a graph that is sharded over MPI ranks.

#include <mpi.h>

#include <algorithm>

#include <vespid/streams/tracker.hpp>

#include "../commands.hpp"
#include "../support/program.hpp"
#include "sharded_backend.hpp"

namespace vespid::app {
namespace {

std::vector<command> sharded_commands() {
  std::vector commands{info_command(),       bfs_command(),      sssp_command(),
                       components_command(), pagerank_command(), replay_command()};
  for (command& next : commands) {
    std::erase_if(next.groups, [](const option_group& group) {
      return std::ranges::any_of(tracker_kinds(), [&](const tracker_kind& kind) {
        return kind.name == group.title && kind.needs_local_graph;
      });
    });
    for (option_group& group : next.groups) {
      std::erase_if(group.options, [](const option_spec& own) { return own.name == "strong"; });
      for (option_spec& own : group.options) {
        if (own.name == "track") own.help = "After each batch: any of bfs,sssp,components,pagerank";
        if (own.name == "max_memory") own.help = "Fail if a rank's shard needs more, such as 8G";
      }
    }
    std::erase_if(next.groups, [](const option_group& group) { return group.options.empty(); });
    next.examples = {};
  }
  return commands;
}

int run_rank(int argc, char** argv) {
  const communicator ranks(MPI_COMM_WORLD, device::cpu());
  sharded_backend shards(ranks);
  if (ranks.rank() != 0) return shards.serve();
  const int status = run_program(
      {.name = "vespid-mpi",
       .purpose = "Vespid on a graph that is spread over MPI ranks, with a GPU or CPU for each.",
       .first_steps = "  mpirun -n 4 vespid-mpi bfs map.graph\n"
                      "  srun --ntasks 16 vespid-mpi pagerank web.mtx -o ranks.csv\n",
       .commands = sharded_commands(),
       .before_command = [&](const arguments& given) { shards.open(given); }},
      shards, argc, argv);
  shards.dismiss(status);
  return status;
}

}  // namespace
}  // namespace vespid::app

int main(int argc, char** argv) {
  // Whichever thread of a reader wants more of a pipe fetches it.
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
  const int status = vespid::app::run_rank(argc, argv);
  MPI_Finalize();
  return status;
}
