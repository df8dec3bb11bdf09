// Usage: mpirun -n 4 vespid-tests-mpi cpu|cuda [GoogleTest's options]
#include <gtest/gtest.h>

#include <chrono>
#include <iostream>
#include <string_view>
#include <thread>

#include <vespid/parallel/error.hpp>

#include "ranks.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

bool on_gpu = false;

// MPI's own waiting spins, and would take the cores from the ranks that have work.
void sleep_until_all_are_here() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

int run_tests() {
  try {
    test_device();
  } catch (const device_error& missing) {
    std::cout << "Skipped: " << missing.what() << '\n';
    return 77;  // CTest reports this status as a skip.
  }
  return RUN_ALL_TESTS();
}

}  // namespace

device test_device() { return on_gpu ? device::cuda() : device::cpu(); }

void for_each_size(const std::function<void(const communicator&)>& check) {
  int rank = 0;
  int all = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &all);
  for (int size = 1; size <= all; ++size) {
    SCOPED_TRACE(testing::Message() << "rank " << rank << " of " << size);
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &some);
    if (rank < size) {
      check(communicator(some, test_device()));
      MPI_Comm_free(&some);
    }
    sleep_until_all_are_here();
  }
}

}  // namespace vespid::test

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  testing::InitGoogleTest(&argc, argv);
  vespid::test::on_gpu = argc > 1 && std::string_view(argv[1]) == "cuda";
  const int status = vespid::test::run_tests();
  MPI_Finalize();
  return status;
}
