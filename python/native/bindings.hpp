// vespid._native, the private half of the Python package. It takes arguments that the Python half
// has checked, returns tuples, and takes no locks.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <vespid/graph/column.hpp>
#include <vespid/parallel/detail/status_line.hpp>
#include <vespid/parallel/message.hpp>
#include <vespid/parallel/progress.hpp>

#include "array.hpp"

namespace vespid::python {

namespace nb = nanobind;
using namespace nb::literals;

inline constexpr nb::call_guard<nb::gil_scoped_release> without_gil;

/// Releases the GIL for an algorithm, lets Ctrl-C end it, and shows its progress on a terminal.
class algorithm_guard {
 public:
  algorithm_guard();

 private:
  nb::gil_scoped_release release_;
  detail::status_line line_;
  progress_watch watch_;
};

inline constexpr nb::call_guard<algorithm_guard> as_algorithm;

/// Binds algorithms.
struct binder {
  nb::module_& module;

  template <class Function, class... Extra>
  void operator()(const char* name, Function function, const Extra&... extra) const {
    module.def(name, function, extra..., as_algorithm);
  }
};

/// Bytes that are not UTF-8 survive, as they do in Python's file names.
nb::str decode(std::string_view text);

/// With options as keyword arguments.
nb::str worded(const message& said);
nb::typed<nb::list, nb::str> worded(const std::vector<message>& notices);

/// The code of each of some distinct texts. Those that the column lacks become its next categories.
std::vector<std::uint32_t> admit_categories(column_spec& column,
                                            std::span<const std::string> texts);

/// Lets Ctrl-C end a long read, as its progress_callback.
/// Python runs its handlers only if this is the main thread.
inline void check_signals(std::uint64_t /*done*/, std::optional<std::uint64_t> /*total*/) {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Another library's array, through DLPack. The host has waited for its stream, unless the caller
/// `checks_next`; dlpack.cpp says when that is safe.
array borrow(nb::handle object, const char* name, std::size_t dimensions, bool checks_next = false);

void bind_errors(nb::module_& module);
void bind_allocator(nb::module_& module);
void bind_interrupts(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_columns(nb::module_& module);
void bind_graph(nb::module_& module);
void bind_events(nb::module_& module);
void bind_temporal(nb::module_& module);
void bind_features(nb::module_& module);
void bind_ids(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_subgraphs(nb::module_& module);
void bind_defaults(nb::module_& module);
void bind_incremental(nb::module_& module);
void bind_datasets(nb::module_& module);
void bind_replay(nb::module_& module);

}  // namespace vespid::python
