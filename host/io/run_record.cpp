#include "io/run_record.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "io/output_file.hpp"

namespace binet {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* record_name = "run.json";

Json object_of(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [name, setting] : settings) {
    object[name] = std::visit([](const auto& value) { return Json(value); }, setting);
  }
  return object;
}

}  // namespace

void write_run_record(const std::filesystem::path& folder, const RunRecord& record) {
  Json json = {{"program", "binet"},
               {"version", record.version},
               {"command", record.command},
               {"arguments", record.arguments},
               {"options", object_of(record.options)},
               {"inputs", Json::object()},
               {"device", record.device},
               {"device_reason", record.device_reason},
               {"summary", object_of(record.summary)},
               {"seconds", Json::object()},
               {"peak_memory_bytes", record.peak_memory}};
  for (const auto& [option, input] : record.inputs) {
    std::string key = option;
    for (int copy = 2; json["inputs"].contains(key); ++copy)
      key = option + "#" + std::to_string(copy);
    json["inputs"][key] = {{"path", input.path}, {"bytes", input.bytes}, {"xxh128", input.xxh128}};
  }
  for (const auto& [stage, seconds] : record.seconds)
    json["seconds"][stage] = json["seconds"].value(stage, 0.0) + seconds;
  std::set<std::string> files = {record_name};
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    files.insert(entry.path().filename().string());
  }
  json["files"] = files;
  write_lines(folder / record_name,
              json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::vector<std::string> files_of_result(const std::filesystem::path& folder) {
  if (!std::filesystem::is_regular_file(folder / record_name)) return {};
  try {
    const Json json = Json::parse(std::ifstream(folder / record_name));
    if (json.at("program") != "binet") return {};
    return json.at("files").get<std::vector<std::string>>();
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace binet
