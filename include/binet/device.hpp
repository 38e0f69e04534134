#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace binet {

class Backend;

/// Where kernels run. Every device gives the same results, bit for bit.
/// Host work uses the threads of the caller's oneTBB arena.
struct Device {
  std::shared_ptr<Backend> backend;
  std::string name;
  std::string reason;  ///< why this one was taken
};

struct DeviceRequest {
  std::string device = "auto";  ///< auto, cpu, cuda, cuda:N or cuda:all
  std::string simd = "auto";    ///< auto, avx512, avx2, sse4 or portable
};

enum class Work : std::uint8_t { mining, survival, networks };

/// Throws InputError if the request is malformed, and std::runtime_error if it needs a missing GPU.
void validate(const DeviceRequest& request);

/// Opens a device for a job of so many multiply-adds, by which `auto` judges whether a GPU is worth
/// starting. A GPU must first match the CPU on a small problem of that kind.
Device open_device(const DeviceRequest& request, double multiply_adds, Work work = Work::mining);

}  // namespace binet
