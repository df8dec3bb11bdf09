// The library's errors and notices in Python's terms: its built-in exceptions, and options as
// keyword arguments.

#include <fmt/core.h>

#include <vespid/graph/errors.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

std::string literal(std::string_view text) { return nb::repr(decode(text)).c_str(); }

std::string as_argument(message::option named) {
  using enum message::option::kind;
  // Python reserves the word `from`.
  if (named.name == "from" || named.name == "to") named.name = named.name == "to" ? "end" : "start";
  if (named.type == bare) return fmt::format("`{}`", named.name);
  if (named.type == flag) return named.name + (named.value == "true" ? "=True" : "=False");
  if (named.type == number) return fmt::format("{}={}", named.name, named.value);
  if (named.type == text) return fmt::format("{}={}", named.name, literal(named.value));
  return fmt::format("{}={{{}: {}}}", named.name, literal(named.key), literal(named.value));
}

// Only the Python half knows the user's ids. It finds them from the attribute `_parts`, which is
// the message as texts and the positions of vertices.
void set_error(nb::handle type, const message& said) {
  nb::list parts;
  for (const message::part& next : said.parts()) {
    if (const auto* v = std::get_if<message::vertex>(&next)) {
      parts.append(v->id);
    } else {
      parts.append(worded(std::visit([](const auto& other) { return message(other); }, next)));
    }
  }
  const nb::object raised = type(worded(said));
  raised.attr("_parts") = parts;
  if (const std::optional<message::place> place = said.where()) {
    raised.attr("filename") = decode(place->file);
    raised.attr("lineno") = place->line == 0 ? nb::none() : nb::cast(place->line);
  }
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void* device_error_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const file_error& problem) {
    // OSError chooses its subclass, such as FileNotFoundError, by the number.
    const nb::object raised = nb::handle(PyExc_OSError)(
        problem.code.value(), decode(problem.code.message()), decode(problem.file()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  } catch (const unknown_vertex& problem) {
    set_error(PyExc_KeyError,
              message(message::vertex{.id = problem.vertex}) + " is not a vertex of the graph");
  } catch (const invalid_input& problem) {
    set_error(PyExc_ValueError, problem.message());
  } catch (const out_of_memory& problem) {
    set_error(PyExc_MemoryError, problem.message());
  } catch (const device_error& problem) {
    set_error(static_cast<PyObject*>(device_error_type), problem.message());
  } catch (const error& problem) {
    set_error(PyExc_RuntimeError, problem.message());
  }
}

}  // namespace

nb::str worded(const message& said) { return decode(said.text(as_argument)); }

nb::typed<nb::list, nb::str> worded(const std::vector<message>& notices) {
  nb::typed<nb::list, nb::str> all;
  for (const message& notice : notices) all.append(worded(notice));
  return all;
}

void bind_errors(nb::module_& module) {
  const nb::exception<device_error> type(module, "DeviceError", PyExc_RuntimeError);
  type.attr("__doc__") = "A device is missing, or its driver reported a fault.";
  nb::register_exception_translator(translate, type.ptr());
}

}  // namespace vespid::python
