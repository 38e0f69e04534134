#include "cli/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "binet/error.hpp"
#include "core/wording.hpp"
#include "io/input_stream.hpp"

namespace binet::cli {
namespace {

namespace fs = std::filesystem;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

[[noreturn]] void fail_at(const fs::path& file, const toml::source_region& place,
                          std::string_view cause) {
  throw InputError(fmt::format("{}, line {}, column {}: {}", file.string(), place.begin.line,
                               place.begin.column, cause));
}

class Config {
 public:
  Config(const fs::path& file, const Options& options, std::set<std::string> given)
      : file_(file), options_(options), settled_(std::move(given)) {}

  [[noreturn]] void fail(const toml::source_region& place, std::string_view cause) const {
    fail_at(file_, place, cause);
  }

  /// Sections within the root belong to other commands. Lists are applied later.
  void apply(const toml::table& section, std::string_view command, bool is_root = false) {
    for (const auto& [key, node] : section) {
      const auto option = std::ranges::find(options_, key.str(), &Option::name);
      if (option != options_.end()) {
        if (!settled_.insert(option->name).second) continue;
        option->clear();
        set(*option, node);
      } else if (node.is_table() && (!is_root || key == "cohort")) {
        fail(key.source(), fmt::format("unknown section {}; an item of a list has double brackets, "
                                       "as in [[survive.cohort]]",
                                       shown(key)));
      } else if (!node.is_table() && !node.is_array_of_tables()) {
        const auto nearest = std::ranges::min_element(
            options_, {}, [&](const Option& known) { return edit_distance(key, known.name); });
        fail(key.source(), fmt::format("{} has no option {}; the nearest is {}", command,
                                       shown(key), shown(nearest->name)));
      } else if (key != command && edit_distance(key, command) <= 2) {
        fail(key.source(), fmt::format("unknown section {}; is it [{}]?", shown(key), command));
      }
    }
  }

 private:
  void set(const Option& option, const toml::node& node) const {
    if (const toml::array* items = node.as_array();
        items && (option.kind == Option::Kind::list || option.kind == Option::Kind::paths)) {
      for (const toml::node& item : *items) set(option, item);
      return;
    }
    std::string value;
    if (const auto* text = node.as_string()) {
      const bool is_path =
          (option.kind == Option::Kind::path || option.kind == Option::Kind::paths) &&
          !text->get().empty();
      value = is_path ? (file_.parent_path() / text->get()).string() : text->get();
    } else if (const auto* whole = node.as_integer()) {
      value = fmt::to_string(whole->get());
    } else if (const auto* real = node.as_floating_point()) {
      value = fmt::to_string(real->get());
    } else if (const auto* truth = node.as_boolean()) {
      value = fmt::to_string(truth->get());
    } else {
      fail(node.source(), fmt::format("{} takes one string, number or boolean", option.name));
    }
    try {
      option.set(value);
    } catch (const InputError& error) {
      fail(node.source(), error.what());
    }
  }

  const fs::path& file_;
  const Options& options_;
  std::set<std::string> settled_;
};

void apply_items(const fs::path& file, std::string_view list, const toml::array& items,
                 Command& command, const Options& all, const std::set<std::string>& given,
                 Options& resolved) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Options options = command.add_item(list);
    Config config(file, options, given);
    if (options.empty())
      config.fail(items.source(),
                  fmt::format("{} has no list {}", command.describe().name, shown(list)));
    const toml::table& item = *items[index].as_table();
    for (const auto& [key, node] : item) {
      const bool shared = std::ranges::count(options, key.str(), &Option::name) == 0 &&
                          std::ranges::count(all, key.str(), &Option::name) > 0;
      if (shared)
        config.fail(key.source(), fmt::format("{} holds for the whole run; move it up to [{}]",
                                              key.str(), command.describe().name));
      // The item would keep its name, and no longer be what that says.
      if (given.contains(std::string(key)) &&
          (key == "subset" || key == "expression" || key == "name")) {
        config.fail(
            key.source(),
            fmt::format(
                "--{} on the command line would replace what sets this {} apart; change it here",
                key.str(), list));
      }
    }
    config.apply(item, list);
    for (const Option& option : options)
      resolved.emplace_back(option).name = fmt::format("{}.{}.{}", list, index + 1, option.name);
  }
}

void apply_lists(const fs::path& file, const toml::table& table, Command& command,
                 const Options& options, const std::set<std::string>& given, Options& resolved) {
  for (const auto& [list, node] : table) {
    if (node.is_array_of_tables())
      apply_items(file, list, *node.as_array(), command, options, given, resolved);
  }
}

toml::table parse_config(const fs::path& file) {
  try {
    return toml::parse(InputStream(file).read_all());
  } catch (const toml::parse_error& error) {
    fail_at(file, error.source(), error.description());
  }
}

}  // namespace

Options apply_config(const fs::path& file, Command& command, const Options& options,
                     const std::set<std::string>& given) {
  Config config(file, options, given);
  const toml::table root = parse_config(file);
  const std::string name = command.describe().name;
  std::string section_path = name;
  std::ranges::replace(section_path, ' ', '.');
  const toml::table* section = root.at_path(section_path).as_table();
  if (section != nullptr) config.apply(*section, name);
  config.apply(root, name, true);

  Options resolved;
  if (section != nullptr) apply_lists(file, *section, command, options, given, resolved);
  apply_lists(file, root, command, options, given, resolved);
  return resolved;
}

StudyFile::StudyFile(fs::path file, const std::vector<std::string>& stages)
    : file_(std::move(file)) {
  for (const auto& [key, node] : parse_config(file_)) {
    if (!node.is_table() || key == "run") continue;
    const std::string_view name = key.str();
    const auto nearest = std::ranges::min_element(
        stages, {}, [&](const std::string& stage) { return edit_distance(name, stage); });
    if (*nearest != name) {
      fail_at(file_, key.source(),
              fmt::format("a study has no stage {}; the nearest is [{}]", shown(name), *nearest));
    }
    sections_.insert(*nearest);
    for (const auto& [inner, value] : *node.as_table())
      sections_.insert(fmt::format("{}.{}", name, inner.str()));
  }
}

Options StudyFile::apply(Command& command, const Options& options) const {
  const toml::table root = parse_config(file_);
  const std::string name = command.describe().name;
  const toml::table& section = *root[name].as_table();
  for (const auto& [key, node] : section) {
    if (is_common_option(key))
      fail_at(file_, key.source(),
              fmt::format("{} holds for the whole study; move it to the top", key.str()));
  }
  Config(file_, options, {}).apply(section, name);
  Options resolved;
  apply_lists(file_, section, command, options, {}, resolved);
  return resolved;
}

}  // namespace binet::cli
