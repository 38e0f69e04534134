#include "cli/command.hpp"

namespace binet::cli {

std::vector<std::unique_ptr<Command>> netsam_commands() { return {}; }

}  // namespace binet::cli
