# Each file is one program, build/bin/example-NAME. They are built with the tests.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
if(NOT VESPID_WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
endif()

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE vespid::vespid vespid_flags)
endforeach()

# One source serves both back ends.
if(VESPID_WITH_CUDA)
  foreach(name operators traversal)
    add_executable(example-${name}-cuda)
    vespid_add_kernels(example-${name}-cuda cuda ${name}.cpp)
    target_link_libraries(example-${name}-cuda PRIVATE vespid::vespid vespid_flags)
  endforeach()
endif()
