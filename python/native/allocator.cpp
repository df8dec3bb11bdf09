// Vespid's arrays in the memory of another Python library.

#include <fmt/core.h>

#include <memory>
#include <mutex>
#include <unordered_map>

#include <vespid/parallel/allocator.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/error.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

// A call into Python takes as long as a small batch, so small arrays stay Vespid's own.
constexpr std::size_t least_bytes = std::size_t{1} << 20;
constexpr std::size_t alignment = 256;

// A thread of Vespid's own must not wait for the GIL, whose holder may be waiting for that thread.
bool is_python_thread() { return nb::is_alive() && PyGILState_GetThisThreadState() != nullptr; }

// Python runs signal handlers within any function, but a batch cannot stop at an allocation. So
// Ctrl-C is raised again once Vespid's call is over.
bool postpones_interrupt(const nb::python_error& failure) {
  if (!failure.matches(PyExc_KeyboardInterrupt)) return false;
  PyErr_SetInterrupt();
  return true;
}

/// Borrows each array through DLPack, and holds it until Vespid frees the memory.
class python_allocator final : public allocator {
 public:
  void set(nb::object allocate, nb::object release_cache) {
    allocate_ = std::move(allocate);
    release_cache_ = std::move(release_cache);
  }

  void* allocate(device where, std::size_t bytes, stream /*order*/) override {
    if (bytes < least_bytes || !is_python_thread()) return nullptr;
    std::unique_ptr<array> block = ask_for(where, bytes + alignment);
    if (!block) return nullptr;
    void* memory = const_cast<void*>(block->view().data);
    std::size_t room = block->size();
    std::align(alignment, bytes, memory, room);
    const std::scoped_lock lock(mutex_);
    blocks_.emplace(memory, std::move(block));
    return memory;
  }

  void deallocate(device where, void* memory, std::size_t /*bytes*/,
                  stream /*order*/) noexcept override {
    try {
      // The block's owner knows nothing of Vespid's streams.
      detail::runtime_of(where).finish();
      const std::unique_ptr<array> block = take(memory);
      if (!is_python_thread() && nb::is_alive()) drop_on_main_thread(*block);
    } catch (const std::exception&) {
      return;  // The device has failed or was lost to a fork, so the block is of no use to anyone.
    }
  }

  void release_cache(device where) noexcept override {
    if (!is_python_thread()) return;
    const nb::gil_scoped_acquire gil;
    try {
      if (const nb::object release = release_cache_; !release.is_none()) release(where.name());
    } catch (nb::python_error& failure) {
      if (!postpones_interrupt(failure)) failure.discard_as_unraisable("vespid's release_cache");
    }
  }

 private:
  std::unique_ptr<array> ask_for(device where, std::size_t bytes) {
    const nb::gil_scoped_acquire gil;
    try {
      const nb::object allocate = allocate_;
      const nb::object given = allocate.is_none() ? nb::none() : allocate(bytes, where.name());
      if (given.is_none()) return nullptr;
      auto block = std::make_unique<array>(borrow(given, "the allocator's array", 1));
      if (block->where() != where || block->type() != element::uint8 || block->size() < bytes ||
          !block->contiguous()) {
        throw nb::value_error("its array is not contiguous uint8 of that size on that device");
      }
      return block;
    } catch (const nb::python_error& failure) {
      if (postpones_interrupt(failure)) return nullptr;
      refuse(where, bytes, nb::repr(failure.value()).c_str());
    } catch (const nb::builtin_exception& failure) {
      refuse(where, bytes, failure.what());
    }
  }

  // Out of memory is the one failure that every allocation in the library is ready for.
  [[noreturn]] static void refuse(device where, std::size_t bytes, const char* cause) {
    throw out_of_memory(
        fmt::format("the allocator did not give {} bytes on {}: {}", bytes, where.name(), cause));
  }

  std::unique_ptr<array> take(void* memory) {
    const std::scoped_lock lock(mutex_);
    return std::move(blocks_.extract(memory).mapped());
  }

  // If Python's queue of such calls is full, the block is leaked.
  static void drop_on_main_thread(array& block) {
    const auto drop = [](void* held) {
      delete static_cast<array*>(held);
      return 0;
    };
    Py_AddPendingCall(drop, new array(std::move(block)));
  }

  // The GIL guards these two.
  nb::object allocate_ = nb::none();
  nb::object release_cache_ = nb::none();
  detail::fork_aware_mutex mutex_;
  std::unordered_map<void*, std::unique_ptr<array>> blocks_;
};

}  // namespace

void bind_allocator(nb::module_& module) {
  module.def(
      "set_allocator",
      [](nb::object allocate, nb::object release_cache) {
        // It is never destroyed, since its arrays may outlive the interpreter.
        static auto* const instance = new python_allocator;
        set_allocator(allocate.is_none() ? nullptr : instance);
        instance->set(std::move(allocate), std::move(release_cache));
      },
      "allocate"_a.none(), "release_cache"_a.none());
  module.def("release_cached_memory", &release_cached_memory, without_gil);
}

}  // namespace vespid::python
