// The module itself: exceptions and devices.

#include <vespid/config.hpp>
#include <vespid/graph/edge_batch.hpp>
#include <vespid/parallel/capabilities.hpp>
#include <vespid/parallel/error.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

// A later call takes precedence. `type` must live as long as the module.
template <class Error>
void translate(PyObject* type) {
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& problem) {
          PyErr_SetObject(static_cast<PyObject*>(raised), decode(problem.what()).ptr());
        }
      },
      type);
}

void bind_repeated_edge(nb::module_& module) {
  const nb::exception<repeated_edge> type(module, "RepeatedEdge", PyExc_ValueError);
  type.attr("__doc__") = "Its args are the positions of the pair's two ends.";
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const repeated_edge& problem) {
          PyErr_SetObject(static_cast<PyObject*>(raised),
                          nb::make_tuple(problem.source, problem.target).ptr());
        }
      },
      type.ptr());
}

void bind_devices(nb::module_& module) {
  nb::class_<device>(module, "Device")
      .def_static("cpu", &device::cpu)
      .def_static("cuda", &device::cuda, without_gil)
      .def_static("automatic", &device::automatic, without_gil)
      .def_prop_ro("name", &device::name);
  module.def("set_cpu_threads", &set_cpu_threads);
  module.def(
      "usable_gpus",
      [] {
        std::vector<int> usable;
        for (const gpu_description& gpu : find_capabilities().gpus) {
          if (gpu.obstacle.empty()) usable.push_back(gpu.index);
        }
        return usable;
      },
      without_gil);
}

}  // namespace

nb::str decode(std::string_view text) {
  PyObject* const decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

}  // namespace vespid::python

NB_MODULE(_native, module) {
  using namespace vespid::python;
  translate<vespid::error>(PyExc_RuntimeError);
  translate<vespid::invalid_input>(PyExc_ValueError);
  translate<vespid::out_of_memory>(PyExc_MemoryError);
  bind_repeated_edge(module);
  const nb::exception<vespid::device_error> device_error(module, "DeviceError", PyExc_RuntimeError);
  device_error.attr("__doc__") = "A device is missing, or its driver reported a fault.";

  // Objects that a daemon thread or a traceback holds at exit are no leak of ours.
  nb::set_leak_warnings(false);
  module.attr("version") = VESPID_VERSION;
  bind_devices(module);
  bind_arrays(module);
  bind_columns(module);
  bind_graph(module);
  bind_ids(module);
  bind_algorithms(module);
  bind_datasets(module);
}
