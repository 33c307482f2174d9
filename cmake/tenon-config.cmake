include("${CMAKE_CURRENT_LIST_DIR}/tenon-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tenon-cli.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/tenon-check-shaders.cmake")
