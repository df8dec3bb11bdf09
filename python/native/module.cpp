// The module itself: its parts, and devices.

#include <vespid/config.hpp>
#include <vespid/parallel/capabilities.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

void bind_devices(nb::module_& module) {
  nb::class_<device>(module, "Device")
      .def_static("cpu", &device::cpu)
      .def_static("cuda", nb::overload_cast<int>(&device::cuda), without_gil)
      .def_static("current_cuda", nb::overload_cast<>(&device::cuda), without_gil)
      .def_static("automatic", &device::automatic, without_gil)
      .def_prop_ro("name", &device::name);
  module.def("why_gpu_is_passed_over", &why_gpu_is_passed_over, without_gil);
  module.def("cpu_threads", &cpu_threads);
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
  // Objects that a daemon thread or a traceback holds at exit are no leak of ours.
  nb::set_leak_warnings(false);
  module.attr("version") = VESPID_VERSION;
  bind_errors(module);
  bind_devices(module);
  bind_allocator(module);
  bind_interrupts(module);
  bind_arrays(module);
  bind_columns(module);
  bind_graph(module);
  bind_ids(module);
  bind_algorithms(module);
  bind_incremental(module);
  bind_events(module);
  bind_subgraphs(module);
  bind_defaults(module);
  bind_temporal(module);
  bind_features(module);
  bind_datasets(module);
  bind_replay(module);
}
