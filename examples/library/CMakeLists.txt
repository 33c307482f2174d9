# A project of its own that uses Tenon's library: an installed one, or with -DTENON_GIT_URL=... its source.
cmake_minimum_required(VERSION 3.22)
project(ListBindings LANGUAGES C)

if(TENON_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tenon GIT_REPOSITORY ${TENON_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tenon)
elseif(NOT TARGET tenon::tenon)
  find_package(tenon 0.1 REQUIRED)
endif()

add_executable(list-bindings list_bindings.c)
target_link_libraries(list-bindings PRIVATE tenon::tenon)
