# ./dev installs all of these from Debian or Ubuntu.

find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)
find_path(TOML_INCLUDE toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)

add_library(binet_headers INTERFACE)
target_include_directories(binet_headers SYSTEM INTERFACE
  ${FAST_FLOAT_INCLUDE} ${TOML_INCLUDE} ${XXHASH_INCLUDE})
target_link_libraries(binet_headers INTERFACE Boost::headers)

# The shared HDF5 pulls in some thirty network libraries, which every start would load. The
# archive needs them only from HDF5 1.14 on, and --as-needed leaves them out until then.
set(HDF5_USE_STATIC_LIBRARIES ON)
find_package(HDF5 REQUIRED COMPONENTS C)
find_library(HDF5_ARCHIVE NAMES libhdf5_serial.a libhdf5.a HINTS ${HDF5_C_LIBRARY_DIRS} REQUIRED)
find_library(SZ_ARCHIVE libsz.a REQUIRED)
find_library(AEC_ARCHIVE libaec.a REQUIRED)
find_library(Z_ARCHIVE libz.a REQUIRED)
# h5py's compression, which older h5ad files have.
find_path(LZF_INCLUDE lzf.h PATH_SUFFIXES liblzf REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)
add_library(binet_hdf5 INTERFACE)
target_include_directories(binet_hdf5 SYSTEM INTERFACE ${HDF5_C_INCLUDE_DIRS} ${LZF_INCLUDE})
target_link_libraries(binet_hdf5 INTERFACE
  ${HDF5_ARCHIVE} ${SZ_ARCHIVE} ${AEC_ARCHIVE} ${Z_ARCHIVE} ${LZF_LIBRARY}
  ${HDF5_C_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS})
