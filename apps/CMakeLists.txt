find_package(CLI11 REQUIRED)
add_subdirectory(server)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(conet_program ${cli_sources})
target_include_directories(conet_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(conet_program PRIVATE conet_public conet_server CLI11::CLI11)
conet_use_headers(conet_program common)
conet_join_folders(conet_program)
set_target_properties(conet_program PROPERTIES
  OUTPUT_NAME conet RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
