# The analyses. A program that links them also links one CUDA back end.
add_library(binet_engine STATIC
  core/resources.cpp
  core/wording.cpp
  devices/device.cpp
  devices/self_check.cpp
  mining/budget.cpp
  mining/correlate.cpp
  mining/coverage.cpp
  mining/describe.cpp
  mining/mine.cpp
  mining/seeds.cpp
  prepare/clean_rows.cpp
  prepare/clinical.cpp
  prepare/cohort.cpp
  prepare/covariates.cpp
  prepare/genes.cpp
  prepare/ordering.cpp
  prepare/outcomes.cpp
  prepare/pairing.cpp
  prepare/prepare.cpp
  prepare/scaling.cpp
  prepare/selection.cpp
  prepare/tissue.cpp
  simulate/cohort.cpp
  simulate/draws.cpp
  simulate/pair.cpp
  stats/correlation_tail.cpp
  stats/cox.cpp
  stats/exits.cpp
  stats/rows.cpp
  stats/tails.cpp
  survival/bootstrap.cpp
  survival/compare.cpp
  survival/nulls.cpp
  survival/sets.cpp
  survival/split_runner.cpp
  survival/survive.cpp
  survival/validation.cpp)
target_link_libraries(binet_engine PUBLIC binet_cpu binet_headers PRIVATE Eigen3::Eigen)

add_library(binet_io STATIC
  io/data_set.cpp
  io/fields.cpp
  io/gene_sets.cpp
  io/hdf5.cpp
  io/input_stream.cpp
  io/layout.cpp
  io/matrix.cpp
  io/matrix_text.cpp
  io/output_file.cpp
  io/results.cpp
  io/run_record.cpp
  io/side_tables.cpp
  io/staged_output.cpp
  io/survival_results.cpp
  io/table.cpp)
target_link_libraries(binet_io PUBLIC binet_engine binet_hdf5 PRIVATE nlohmann_json::nlohmann_json)

add_library(binet_cli OBJECT
  cli/config.cpp
  cli/console.cpp
  cli/correlate_command.cpp
  cli/doctor_command.cpp
  cli/import_command.cpp
  cli/inputs.cpp
  cli/job.cpp
  cli/main.cpp
  cli/mine_command.cpp
  cli/mine_summary.cpp
  cli/option.cpp
  cli/parser.cpp
  cli/simulate_command.cpp
  cli/survive_command.cpp
  cli/survive_summary.cpp)
target_link_libraries(binet_cli PUBLIC binet_io PRIVATE CLI11::CLI11)
target_compile_options(binet_cli PRIVATE -O1)  # nothing here is hot, and it halves the build

add_executable(binet)
target_link_libraries(binet PRIVATE binet_cli binet_cuda)
