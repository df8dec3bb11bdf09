// A loop on all cores whose steps are large, and may throw.
#pragma once

#include <cstddef>
#include <exception>

namespace vespid::detail {

template <class Visit>
void for_each_part(std::size_t parts, bool worth_threads, Visit visit) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (worth_threads)
  for (std::size_t part = 0; part < parts; ++part) {
    try {
      visit(part);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace vespid::detail
