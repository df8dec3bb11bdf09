# Installs the library, its headers, its CMake package and the program. CPack archives the same.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/vespid)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vespid)
set(runtime_folder ${CMAKE_INSTALL_LIBDIR}/vespid)

get_property(layers GLOBAL PROPERTY vespid_layers)
install(DIRECTORY ${layers} DESTINATION ${header_folder}
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN samples EXCLUDE)
install(FILES vespid.hpp ${PROJECT_BINARY_DIR}/config/vespid/config.hpp DESTINATION ${header_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(TARGETS vespid EXPORT vespid INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT vespid NAMESPACE vespid:: FILE vespid-targets.cmake DESTINATION ${package_folder})

if(VESPID_WITH_CUDA)
  # With this copy, a program without kernels of its own links on a machine with no toolkit.
  file(REAL_PATH ${CUDA_cudart_static_LIBRARY} cuda_runtime)
  install(FILES ${cuda_runtime} DESTINATION ${runtime_folder})
endif()

if(VESPID_APPS)
  set_target_properties(vespid_program PROPERTIES EXPORT_NAME program INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS vespid_program EXPORT vespid)
endif()

if(TARGET vespid::distributed)
  install(DIRECTORY distributed DESTINATION ${header_folder} FILES_MATCHING PATTERN *.hpp)
  set_target_properties(vespid_distributed PROPERTIES EXPORT_NAME distributed)
  install(TARGETS vespid_distributed EXPORT vespid-distributed)
  install(EXPORT vespid-distributed NAMESPACE vespid:: DESTINATION ${package_folder})
  if(VESPID_APPS)
    set_target_properties(vespid-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS vespid-mpi)
  endif()
endif()

configure_package_config_file(cmake/vespid-config.cmake.in vespid-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS runtime_folder)
# Programs written for one release build with all later ones.
write_basic_package_version_file(vespid-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/Findzstd.cmake ${PROJECT_BINARY_DIR}/vespid-config.cmake
              ${PROJECT_BINARY_DIR}/vespid-config-version.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
