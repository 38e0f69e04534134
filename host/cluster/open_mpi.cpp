#include <stdexcept>

#include "cluster/launch.hpp"

#ifdef BINET_HAS_MPI
#include <dlfcn.h>
#include <fmt/format.h>

#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <climits>
#include <cstdlib>
#endif

namespace binet {

#ifdef BINET_HAS_MPI
namespace {

/// The library is loaded only here, so that a plain run starts without it. MPI's own errors end the
/// job, by its default handler.
class OpenMpi final : public Cluster {
 public:
  OpenMpi() {
    int provided = MPI_THREAD_SINGLE;
    find<decltype(MPI_Init_thread)>("MPI_Init_thread")(nullptr, nullptr, MPI_THREAD_SERIALIZED,
                                                       &provided);
    if (provided < MPI_THREAD_SERIALIZED)
      throw std::runtime_error("this Open MPI allows no threads");
    find<decltype(MPI_Comm_rank)>("MPI_Comm_rank")(world_, &rank_);
    find<decltype(MPI_Comm_size)>("MPI_Comm_size")(world_, &size_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void send(int receiver, std::string_view bytes) override {
    if (bytes.size() > INT_MAX) throw std::length_error("a message between ranks is over 2 GB");
    send_(bytes.data(), static_cast<int>(bytes.size()), byte_, receiver, 0, world_);
  }

  std::optional<Message> poll(int sender) override {
    int arrived = 0;
    MPI_Status status{};
    // The first probe may only take the message in.
    for (int probe = 0; probe < 2 && arrived == 0; ++probe)
      probe_(sender == anyone ? MPI_ANY_SOURCE : sender, 0, world_, &arrived, &status);
    if (arrived == 0) return std::nullopt;
    int count = 0;
    count_(&status, byte_, &count);
    Message message{.sender = status.MPI_SOURCE, .bytes = std::string(count, '\0')};
    receive_(message.bytes.data(), count, byte_, message.sender, 0, world_, MPI_STATUS_IGNORE);
    return message;
  }

  void finish() override { find<decltype(MPI_Finalize)>("MPI_Finalize")(); }

  [[noreturn]] void abort(int status) override {
    find<decltype(MPI_Abort)>("MPI_Abort")(world_, status);
    std::_Exit(status);
  }

 private:
  static void* load() {
    // Open MPI 3 to 5 have this name. Its plugins need its symbols to be global.
    void* library = dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return library;
  }

  template <class Symbol>
  Symbol* find(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw std::runtime_error(fmt::format("libmpi.so.40 lacks {}", name));
    return reinterpret_cast<Symbol*>(address);
  }

  void* library_ = load();
  // What mpi.h's MPI_COMM_WORLD and MPI_BYTE point to.
  MPI_Comm world_ = find<ompi_communicator_t>("ompi_mpi_comm_world");
  MPI_Datatype byte_ = find<ompi_datatype_t>("ompi_mpi_byte");
  decltype(&MPI_Send) send_ = find<decltype(MPI_Send)>("MPI_Send");
  decltype(&MPI_Iprobe) probe_ = find<decltype(MPI_Iprobe)>("MPI_Iprobe");
  decltype(&MPI_Get_count) count_ = find<decltype(MPI_Get_count)>("MPI_Get_count");
  decltype(&MPI_Recv) receive_ = find<decltype(MPI_Recv)>("MPI_Recv");
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

std::unique_ptr<Cluster> start_open_mpi() { return std::make_unique<OpenMpi>(); }
#else
std::unique_ptr<Cluster> start_open_mpi() {
  throw std::runtime_error("this binet was built without Open MPI's mpi.h");
}
#endif

}  // namespace binet
