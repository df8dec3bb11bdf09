// Arrays to and from other libraries, through DLPack, in order with their streams.
//
// Coming in, the host waits for the producer's stream. Going out, a result is finished already,
// but the consumer's kernels may still be queued when it lets go, so the memory waits for them.

#include <fmt/core.h>
#include <nanobind/ndarray.h>

#include <algorithm>

#include "bindings.hpp"

namespace vespid::python {
namespace {

using tensor = nb::ndarray<nb::ro>;

// In the order of `element`.
const std::array dtypes{
    nb::dtype<std::int8_t>(),   nb::dtype<std::int16_t>(),  nb::dtype<std::int32_t>(),
    nb::dtype<std::int64_t>(),  nb::dtype<std::uint8_t>(),  nb::dtype<std::uint16_t>(),
    nb::dtype<std::uint32_t>(), nb::dtype<std::uint64_t>(), nb::dtype<float>(),
    nb::dtype<double>(),        nb::dtype<bool>()};

constexpr std::uintptr_t legacy_stream = 1;  // To DLPack and to CUDA alike.

// The start of DLPack's DLPackExchangeAPI. Going through it takes a microsecond, where PyTorch's
// __dlpack__ takes as long as a small batch.
struct exchange_api {
  std::uint32_t major_version;
  std::uint32_t minor_version;
  void* older_api;
  void* allocate;
  int (*take_tensor)(PyObject* object, void** managed_tensor);
  void* give_tensor;
  void* peek_tensor;
  int (*current_stream)(int device_type, std::int32_t device_id, stream* current);
};

const exchange_api* exchange_api_of(nb::handle object) {
  const nb::object capsule = nb::getattr(object.type(), "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") == 0) return nullptr;
  const auto* api =
      static_cast<exchange_api*>(PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  return api->major_version == 1 ? api : nullptr;
}

bool is_gpu(int device_type) {
  return device_type == nb::device::cuda::value || device_type == nb::device::cuda_managed::value;
}

// The tensor, and the stream after whose work it is ready.
std::pair<tensor, stream> take(nb::handle object, const char* name) {
  stream ready = nullptr;
  nb::object source = nb::borrow(object);
  const exchange_api* const api = exchange_api_of(object);
  if (api != nullptr) {
    void* managed = nullptr;
    if (api->take_tensor(object.ptr(), &managed) != 0) throw nb::python_error();
    source = nb::steal(PyCapsule_New(managed, "dltensor_versioned", nullptr));
  } else if (is_gpu(nb::cast<int>(nb::int_(object.attr("__dlpack_device__")()[0])))) {
    source = object.attr("__dlpack__")("stream"_a = legacy_stream);
  }
  tensor taken;
  if (!nb::try_cast(source, taken, false)) {
    throw nb::type_error(fmt::format("{} cannot be read as an array of numbers", name).c_str());
  }
  if (api != nullptr && is_gpu(taken.device_type()) &&
      api->current_stream(taken.device_type(), taken.device_id(), &ready) != 0) {
    throw nb::python_error();
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {taken, ready != nullptr ? ready : reinterpret_cast<stream>(legacy_stream)};
}

device device_of(const tensor& taken, const char* name) {
  if (is_gpu(taken.device_type())) {
    // Checking a GPU takes several calls to the driver.
    thread_local device last = device::cuda(taken.device_id());
    if (last.index() != taken.device_id()) last = device::cuda(taken.device_id());
    return last;
  }
  if (taken.device_type() == nb::device::cpu::value ||
      taken.device_type() == nb::device::cuda_host::value) {
    return device::cpu();
  }
  throw nb::type_error(fmt::format("{} is neither in host memory nor on a GPU", name).c_str());
}

}  // namespace

// Kernels on the array's own GPU follow its legacy stream unasked. So if the caller `checks_next`
// with one of those, and waits for it, another wait is needless.
array borrow(nb::handle object, const char* name, std::size_t dimensions, bool checks_next) {
  const auto [taken, ready] = take(object, name);
  const auto* const dtype = std::ranges::find(dtypes, taken.dtype());
  if (dtype == dtypes.end()) {
    throw nb::type_error(fmt::format("{} must hold integers, float32 or float64", name).c_str());
  }
  if (taken.ndim() != dimensions) {
    throw nb::value_error(fmt::format("{} must have {}, not {}", name,
                                      dimensions == 1 ? "1 dimension" : "2 dimensions",
                                      taken.ndim())
                              .c_str());
  }
  if (reinterpret_cast<std::uintptr_t>(taken.data()) % taken.itemsize() != 0 ||
      (taken.data() == nullptr && taken.size() > 0)) {
    throw nb::value_error(fmt::format("{} has no aligned memory; pass a copy", name).c_str());
  }
  const bool is_matrix = dimensions == 2;
  const strided_view view{.data = taken.data(),
                          .type = static_cast<element>(dtype - dtypes.begin()),
                          .rows = taken.shape(0),
                          .columns = is_matrix ? taken.shape(1) : 1,
                          .row_stride = taken.stride(0),
                          .column_stride = is_matrix ? taken.stride(1) : 1};
  const device where = device_of(taken, name);
  const bool is_followed = checks_next && reinterpret_cast<std::uintptr_t>(ready) == legacy_stream;
  if (where.kind() == device_kind::cuda && !is_followed) {
    const nb::gil_scoped_release release;
    detail::device_scope(where)->wait_for(ready);
  }
  return {std::make_shared<tensor>(taken), where, view, is_matrix};
}

namespace {

void end_loan(void* lent) noexcept {
  const std::unique_ptr<array> values(static_cast<array*>(lent));
#if VESPID_WITH_CUDA
  if (values->where().kind() == device_kind::cuda) {
    const nb::gil_scoped_release release;
    const detail::device_scope scope(values->where());
    run_wait_for_all(detail::backend<device_kind::cuda>{});
  }
#endif
}

nb::object lend(const array& values) {
  const strided_view& view = values.view();
  const std::array shape{view.rows, view.columns};
  const std::array strides{view.row_stride, view.column_stride};
  const bool on_gpu = values.where().kind() == device_kind::cuda;
  return nb::cast(nb::ndarray<nb::array_api>(
      const_cast<void*>(view.data), values.is_matrix() ? 2 : 1, shape.data(),
      nb::capsule(new array(values), end_loan), strides.data(),
      dtypes.at(static_cast<std::size_t>(view.type)),
      on_gpu ? nb::device::cuda::value : nb::device::cpu::value, values.where().index()));
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::enum_<element>(module, "Element")
      .value("int8", element::int8)
      .value("int16", element::int16)
      .value("int32", element::int32)
      .value("int64", element::int64)
      .value("uint8", element::uint8)
      .value("uint16", element::uint16)
      .value("uint32", element::uint32)
      .value("uint64", element::uint64)
      .value("float32", element::float32)
      .value("float64", element::float64)
      .value("bool", element::boolean);

  nb::class_<array>(module, "Array")
      .def("__len__", [](const array& values) { return values.view().rows; })
      .def_prop_ro("columns",
                   [](const array& values) {
                     return values.is_matrix() ? std::optional(values.view().columns)
                                               : std::nullopt;
                   })
      .def_prop_ro("element", &array::type)
      .def_prop_ro("device", &array::where)
      .def("seen_as", &array::seen_as, "element"_a, "columns"_a = nb::none())
      .def("copied_to", &array::copied_to, without_gil)
      .def("lend", &lend, nb::sig("def lend(self) -> typing.Any"));

  module.attr("absent_vertex") = absent_vertex;
  module.def("borrow", &borrow, "values"_a, "name"_a, "dimensions"_a, "checks_next"_a = false);
  module.def("convert", &convert, without_gil);
  module.def("convert_ids", &convert_ids, "first"_a, "first_name"_a, "second"_a = nb::none(),
             "second_name"_a = "", without_gil);
}

}  // namespace vespid::python
