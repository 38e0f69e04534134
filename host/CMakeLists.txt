# sources_in(VARIABLE FOLDER...)
function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# The analyses. A program that links them also links one CUDA back end.
sources_in(engine_sources
  core devices enrichment merging mining netsam prepare simulate stats survival)
add_library(binet_engine STATIC ${engine_sources})
target_link_libraries(binet_engine PUBLIC binet_cpu binet_headers PRIVATE Eigen3::Eigen)

sources_in(io_sources io)
add_library(binet_io STATIC ${io_sources})
target_link_libraries(binet_io PUBLIC binet_engine binet_hdf5 PRIVATE nlohmann_json::nlohmann_json)

include(${PROJECT_SOURCE_DIR}/cmake/page.cmake)
sources_in(report_sources report)
add_library(binet_report STATIC ${report_sources} ${REPORT_PAGE_SOURCE})
target_link_libraries(binet_report PUBLIC binet_io PRIVATE nlohmann_json::nlohmann_json)

sources_in(cli_sources cli)
add_library(binet_cli OBJECT ${cli_sources})
target_link_libraries(binet_cli PUBLIC binet_report PRIVATE CLI11::CLI11)
target_compile_options(binet_cli PRIVATE -O1)  # nothing here is hot, and it halves the build

add_executable(binet)
target_link_libraries(binet PRIVATE binet_cli binet_cuda)
