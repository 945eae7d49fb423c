# The libraries of a developer's build, which are the system's.
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(CURL 7.83 REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(OpenSSL 3.0.3 REQUIRED) # which can begin a MAC again with its last key
find_package(pugixml CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)

# For the C libraries that ship no CMake package.
function(find_c_library name)
  find_path(${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(${name}::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${name}::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()
find_c_library(lmdb)
find_c_library(csv)
# Its header alone, inlined: a scan hashes every row.
find_path(xxhash_INCLUDE_DIR xxhash.h REQUIRED)
add_library(xxhash::xxhash INTERFACE IMPORTED GLOBAL)
target_include_directories(xxhash::xxhash INTERFACE ${xxhash_INCLUDE_DIR})

# Its headers alone: cli/client/curl.cpp loads the library.
add_library(curl::curl INTERFACE IMPORTED GLOBAL)
target_include_directories(curl::curl INTERFACE ${CURL_INCLUDE_DIRS})
