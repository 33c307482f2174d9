# Finds what Tenon builds against, and says what to install where something is missing.

if(DEFINED ENV{VULKAN_SDK})
  list(APPEND CMAKE_PREFIX_PATH $ENV{VULKAN_SDK})
endif()

function(tenon_require found what remedy)
  if(NOT ${found})
    message(FATAL_ERROR "Tenon needs ${what}. ${remedy}, or run ./dev build, which fetches it.")
  endif()
endfunction()

set(oldest_sdk 1.4.341)
set(get_sdk "Install the Vulkan SDK ${oldest_sdk} or newer and set VULKAN_SDK")

find_package(Threads REQUIRED)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
tenon_require(Python3_FOUND "Python 3.10 or newer for its generators" "Install python3")

find_package(SPIRV-Headers CONFIG QUIET)
tenon_require(SPIRV-Headers_FOUND "SPIRV-Headers" "${get_sdk}")
get_target_property(spirv_include SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(TENON_SPIRV_GRAMMARS spirv.core.grammar.json HINTS ${spirv_include}/spirv/unified1)
tenon_require(TENON_SPIRV_GRAMMARS "spirv.core.grammar.json" "${get_sdk}")
# Their package has one version number in all SDKs, so they are told by an extension that came with that SDK.
file(STRINGS ${TENON_SPIRV_GRAMMARS}/spirv.core.grammar.json is_new_enough REGEX SPV_EXT_descriptor_heap)
tenon_require(is_new_enough "the SPIRV-Headers of SDK ${oldest_sdk} or newer; those in ${spirv_include} are older"
              "${get_sdk}")

find_path(TENON_XXHASH_INCLUDE xxhash.h)
tenon_require(TENON_XXHASH_INCLUDE "xxhash.h" "Install xxHash (Debian: libxxhash-dev)")
add_library(tenon_xxhash INTERFACE)
target_include_directories(tenon_xxhash SYSTEM INTERFACE ${TENON_XXHASH_INCLUDE})
target_compile_definitions(tenon_xxhash INTERFACE XXH_INLINE_ALL)

find_package(VulkanHeaders ${oldest_sdk} CONFIG QUIET)
set(wanted "Vulkan-Headers ${oldest_sdk} or newer")
if(VulkanHeaders_CONSIDERED_VERSIONS)
  list(GET VulkanHeaders_CONSIDERED_VERSIONS 0 found_version)
  string(APPEND wanted ", and found ${found_version}")
endif()
tenon_require(VulkanHeaders_FOUND "${wanted}" "${get_sdk}")
get_target_property(vulkan_include Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(TENON_VULKAN_REGISTRY validusage.json HINTS ${vulkan_include}/../share/vulkan/registry)
tenon_require(TENON_VULKAN_REGISTRY "vk.xml and validusage.json" "${get_sdk}")

if(TENON_BUILD_LAYER)
  enable_language(CXX)
  # The C++ driver would make the layer depend on its runtime.
  set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
  if(MINGW)
    list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_LIBRARIES gcc_s)
  endif()
  find_path(TENON_RAPIDJSON_INCLUDE rapidjson/reader.h)
  tenon_require(TENON_RAPIDJSON_INCLUDE "RapidJSON" "Install it (Debian: rapidjson-dev)")
endif()

if(TENON_BUILD_TESTS)
  set(or_skip_tests "or configure with -DTENON_BUILD_TESTS=OFF")
  find_program(TENON_GLSLANG glslang)
  tenon_require(TENON_GLSLANG "glslang for its tests" "${get_sdk}, ${or_skip_tests}")
  find_program(TENON_SPIRV_AS spirv-as)
  tenon_require(TENON_SPIRV_AS "spirv-as for its tests" "${get_sdk}, ${or_skip_tests}")
endif()

# A cross build has tests/cross/stand_ins.cmake instead.
if(TENON_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_package(VulkanLoader CONFIG QUIET)
  tenon_require(VulkanLoader_FOUND "the Vulkan loader for its tests" "${get_sdk}, ${or_skip_tests}")
  find_package(SPIRV-Tools CONFIG QUIET)
  tenon_require(SPIRV-Tools_FOUND "SPIRV-Tools for its tests" "${get_sdk}, ${or_skip_tests}")
  find_package(SPIRV-Tools-opt CONFIG QUIET)
  tenon_require(SPIRV-Tools-opt_FOUND "the optimizer of SPIRV-Tools for its tests" "${get_sdk}, ${or_skip_tests}")
  find_package(glslang CONFIG QUIET)
  tenon_require(glslang_FOUND "the glslang library for its tests" "${get_sdk}, ${or_skip_tests}")
  find_package(GTest CONFIG QUIET)
  tenon_require(GTest_FOUND "GoogleTest" "Install it (Debian: libgtest-dev), ${or_skip_tests}")
endif()
