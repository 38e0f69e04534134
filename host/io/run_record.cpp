#include "io/run_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "binet/error.hpp"
#include "io/output_file.hpp"

namespace binet {
namespace {

using Json = nlohmann::ordered_json;

Json object_of(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [name, setting] : settings) {
    object[name] = std::visit([](const auto& value) { return Json(value); }, setting);
  }
  return object;
}

Settings settings_of(const Json& object) {
  Settings settings;
  for (const auto& [name, value] : object.items()) {
    Setting& setting = settings.emplace_back(name, nullptr).second;
    if (value.is_boolean()) setting = value.get<bool>();
    if (value.is_number()) setting = value.get<double>();
    if (value.is_number_unsigned()) setting = value.get<std::uint64_t>();
    if (value.is_string()) setting = value.get<std::string>();
    if (value.is_array()) setting = value.get<std::vector<std::string>>();
  }
  return settings;
}

template <class Value>
const Value* value_in(const Settings& settings, std::string_view name) {
  const auto found = std::ranges::find(settings, name, &Settings::value_type::first);
  return found == settings.end() ? nullptr : std::get_if<Value>(&found->second);
}

}  // namespace

double number_in(const Settings& settings, std::string_view name) {
  if (const auto* whole = value_in<std::uint64_t>(settings, name))
    return static_cast<double>(*whole);
  const auto* real = value_in<double>(settings, name);
  return real == nullptr ? std::nan("") : *real;
}

std::string text_in(const Settings& settings, std::string_view name) {
  const auto* text = value_in<std::string>(settings, name);
  return text == nullptr ? "" : *text;
}

const InputRecord* input_at(const RunRecord& record, const std::string& path) {
  const std::string store = (std::filesystem::path(path) / store_name).string();
  for (const auto& [option, input] : record.inputs) {
    if (input.path == path || input.path == store) return &input;
  }
  return nullptr;
}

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
  if (!record.recipe.empty())
    json["stage"] = {{"recipe", record.recipe}, {"content", record.content}};
  std::set<std::string> files = {std::string(record_name)};
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    files.insert(entry.path().filename().string());
  }
  json["files"] = files;
  write_lines(folder / record_name,
              json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

RunRecord read_run_record(const std::filesystem::path& folder) {
  if (files_of_result(folder).empty()) {
    throw InputError(fmt::format("{} {}", folder.string(),
                                 std::filesystem::exists(folder)
                                     ? "is not a result folder: it has no run.json that binet wrote"
                                     : "does not exist"));
  }
  try {
    const Json json = Json::parse(std::ifstream(folder / record_name));
    RunRecord record;
    record.version = json.at("version");
    record.command = json.at("command");
    record.arguments = json.at("arguments");
    record.options = settings_of(json.at("options"));
    for (const auto& [option, input] : json.at("inputs").items())
      record.inputs.push_back({option, {input.at("path"), input.at("bytes"), input.at("xxh128")}});
    record.device = json.at("device");
    record.summary = settings_of(json.at("summary"));
    for (const auto& [stage, seconds] : json.at("seconds").items())
      record.seconds.emplace_back(stage, seconds);
    record.recipe = json.value(Json::json_pointer("/stage/recipe"), "");
    record.content = json.value(Json::json_pointer("/stage/content"), "");
    return record;
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{} is damaged: {}", (folder / record_name).string(), error.what()));
  }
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
