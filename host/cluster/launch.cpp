#include "cluster/launch.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "tasks/packing.hpp"

namespace binet {
namespace {

struct Launcher {
  const char* size;
  const char* rank;
  const char* name;
};

// srun sets SLURM_STEP_NUM_TASKS. A batch script has only SLURM_NTASKS, and is one process.
constexpr std::array<Launcher, 4> launchers = {{
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "mpirun"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "srun"},
    {"PMI_SIZE", "PMI_RANK", "The launcher of MPICH or Intel MPI"},
    {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK", "The launcher of MVAPICH"},
}};

double number_of(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : parse_number(text).value_or(0);
}

const Launcher* find_launcher() {
  for (const Launcher& launcher : launchers) {
    // A shell from srun --pty is one process, whatever its step's size.
    const bool shell = &launcher == &launchers[1] && std::getenv("SLURM_PTY_PORT") != nullptr;
    if (number_of(launcher.size) > 1 && !shell) return &launcher;
    if (number_of(launcher.size) == 1 && &launcher == launchers.data()) return nullptr;
  }
  return nullptr;
}

void meet_neighbours(Cluster& cluster) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  const std::vector<std::string> own = {host.data(),
                                        {reinterpret_cast<const char*>(&cores), sizeof cores}};

  std::vector<std::vector<std::string>> all(cluster.size(), own);
  if (cluster.rank() > 0) cluster.send(0, pack(own));
  for (int other = 1; cluster.rank() == 0 && other < cluster.size(); ++other)
    unpack(cluster.receive(other, [] {}).bytes, all[other]);
  unpack(cluster.share(pack(all), [] {}), all);
  for (int other = 0; other < cluster.size(); ++other) {
    if (other == cluster.rank() || all[other][0] != own[0]) continue;
    cluster.local_rank += other < cluster.rank() ? 1 : 0;
    ++cluster.local_ranks;
    cluster.sharing_cores += all[other] == own ? 1 : 0;
  }
}

}  // namespace

bool launched_first() {
  const Launcher* launcher = find_launcher();
  return launcher == nullptr || number_of(launcher->rank) == 0;
}

std::unique_ptr<Cluster> join_cluster() {
  const Launcher* launcher = find_launcher();
  if (launcher == nullptr) return nullptr;
  const double size = number_of(launcher->size);
  const auto refuse = [&](std::string_view cause) {
    throw InputError(
        fmt::format("{} started {} processes that cannot work as one: {}. Use Open MPI's mpirun, "
                    "or srun --mpi=pmix",
                    launcher->name, size, cause));
  };
  const bool fits = launcher == launchers.data() ||
                    (launcher == &launchers[1] &&
                     (std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_FD") != nullptr));
  if (!fits) refuse("binet needs Open MPI");
  std::unique_ptr<Cluster> cluster;
  try {
    cluster = start_open_mpi();
  } catch (const std::runtime_error& error) {
    refuse(error.what());
  }
  if (const int joined = cluster->size(); joined != size) {
    cluster->finish();
    refuse(fmt::format("Open MPI joined only {}", joined));
  }
  meet_neighbours(*cluster);
  return cluster;
}

}  // namespace binet
