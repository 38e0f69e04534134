// run.json: how a result folder came to be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "io/input_stream.hpp"

namespace binet {

using Setting = std::variant<std::nullptr_t, bool, std::uint64_t, double, std::string,
                             std::vector<std::string>>;
using Settings = std::vector<std::pair<std::string, Setting>>;

struct RunRecord {
  std::string version;
  std::string command;
  std::vector<std::string> arguments;
  Settings options;
  std::vector<std::pair<std::string, InputRecord>> inputs;  ///< by option name
  std::string device;
  std::string device_reason;
  Settings summary;
  std::vector<std::pair<std::string, double>> seconds;  ///< by stage; repeats add up
  std::size_t peak_memory = 0;
};

/// Call it last: it lists the folder's files.
void write_run_record(const std::filesystem::path& folder, const RunRecord& record);

/// The files that binet wrote into a folder, by its run.json. None if it is no result folder.
std::vector<std::string> files_of_result(const std::filesystem::path& folder);

}  // namespace binet
