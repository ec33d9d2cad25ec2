set(page ${PROJECT_SOURCE_DIR}/web/page)
file(GLOB embedded CONFIGURE_DEPENDS ${page}/*.html ${page}/*.css ${page}/*.js ${page}/*.svg)
list(APPEND embedded ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${embedded} embed.cmake
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(conet_server STATIC ${sources} embedded_files.cpp)
target_include_directories(conet_server PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(conet_server PUBLIC conet_public Threads::Threads)
conet_use_headers(conet_server common)
conet_join_folders(conet_server)
