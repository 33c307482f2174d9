# The target `package`: a tarball of the prefix and, where Debian's tools are installed, a .deb.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME tenon)
set(CPACK_PACKAGE_VENDOR "The Tenon project")
set(CPACK_PACKAGE_CONTACT "The Tenon project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_FILE_NAME tenon-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "Validates SPIR-V, and checks shaders against layouts, each other and the device.")
set(CPACK_STRIP_FILES ON)

find_program(TENON_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(TENON_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TENON_BUILD_TESTS)
  # So that a .deb can be made where the only loader is the SDK's.
  get_target_property(loader Vulkan::Loader LOCATION)
  get_filename_component(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${loader} DIRECTORY)
endif()
include(CPack)
