cmake_minimum_required(VERSION 3.25)
project(conet VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Preference networks for configurable products")

option(CONET_BUILD_PROGRAM "Build the conet program" ON)
option(CONET_BUILD_PYTHON "Build the Python extension" OFF)
option(CONET_BUILD_TESTS "Build the tests" OFF)
option(CONET_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(CONET_UNITY_BUILD "Compile each target as one unit: faster from scratch, slower after an edit" ON)

include(cmake/Compiler.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

# A folder may use only those that it names here, all of which stand above it.
conet_module(base USES fmt::fmt TBB::tbb nlohmann_json::nlohmann_json Boost::headers ICU::uc ICU::i18n
  PkgConfig::zstd)
set_property(SOURCE src/base/version.cpp PROPERTY COMPILE_DEFINITIONS CONET_VERSION="${PROJECT_VERSION}")
# Hidden, so that a program with its own Boost.JSON can link the library.
set_source_files_properties(src/base/boost_json.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fvisibility=hidden)
conet_module(table ABOVE base USES CSV::csv)
conet_module(net ABOVE table USES pugixml::pugixml)
conet_module(sweep ABOVE net USES PkgConfig::highway)
conet_module(reason ABOVE sweep USES CaDiCaL::cadical)
conet_module(catalogue ABOVE sweep USES CaDiCaL::cadical)
conet_module(learn ABOVE sweep)
conet_module(recommend ABOVE catalogue)
conet_module(codec ABOVE learn USES PkgConfig::xxhash)
conet_module(model ABOVE reason learn recommend)

if(CONET_BUILD_PROGRAM)
  add_subdirectory(apps)
  include(cmake/Install.cmake)
endif()
if(CONET_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(CONET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CONET_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
