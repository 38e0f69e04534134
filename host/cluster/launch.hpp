// Finds out whether mpirun or srun started this process as one of several, and joins the others.
#pragma once

#include <cstddef>
#include <memory>

#include "tasks/team.hpp"

namespace binet {

class Cluster : public Ranks {
 public:
  /// After a job that every rank has finished.
  virtual void finish() = 0;
  /// Ends every rank.
  [[noreturn]] virtual void abort(int status) = 0;

  std::size_t local_rank = 0;  ///< among the ranks on this machine
  std::size_t local_ranks = 1;
  std::size_t sharing_cores = 1;  ///< those of them that may use the same cores as this one
};

/// Null for a process on its own, which loads no MPI library. Throws InputError if the launcher's
/// processes cannot join: each would otherwise run the whole job.
std::unique_ptr<Cluster> join_cluster();

/// Whether this is the first of a launcher's processes, or on its own.
bool launched_first();

/// Loads Open MPI and starts it. Throws std::runtime_error if that fails, or if it was not built
/// in.
std::unique_ptr<Cluster> start_open_mpi();

}  // namespace binet
