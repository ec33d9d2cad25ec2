set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Programs are compiled as libraries are, so that one precompiled header fits both.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
# Newer CMake would scan every file for C++20 modules, of which there are none.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(CONET_ASSERTIONS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With these settings the wheel's build finds the objects of build/release in the cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

# Fused multiply-add rounds differently, which would make a learnt model depend on the processor.
add_compile_options(-ffp-contract=off -fno-semantic-interposition
  -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 reports overlaps in std::string that do not exist (GCC bug 105329).
  add_compile_options(-Wno-restrict)
  # Only local names count, since the files of one unit shadow each other's private ones.
  add_compile_options(-Wshadow=local)
  # It takes the files of a unit for headers, which should have no anonymous namespace.
  add_compile_options(-Wno-subobject-linkage)
  # At -O2 it would vectorise only the loops whose length it knows.
  add_compile_options(-fvect-cost-model=dynamic)
else()
  # Clang finds deprecated calls within libstdc++ 12's own stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
