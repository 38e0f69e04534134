// The commands of the second paper, and the options that they share.
#pragma once

#include <memory>

#include "binet/network.hpp"
#include "cli/command.hpp"

namespace binet::cli {

Options boost_options(BoostOptions& options);

std::unique_ptr<Command> netsam_command();
std::unique_ptr<Command> simulate_network_command();

}  // namespace binet::cli
