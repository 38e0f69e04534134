
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "emulator.hpp"
#include "poison.hpp"

namespace emulator {
namespace {

struct Allocation {
  std::size_t bytes;
  char* pages;  ///< between two guard pages
  std::size_t page_bytes;
  int device;
};

struct Memory {
  std::map<const char*, Allocation, std::greater<>> allocations;
  std::size_t capacity = std::size_t{512} << 20;
  std::array<std::size_t, device_count> in_use{};
  int accesses = 0;
  std::recursive_mutex mutex;
};

Memory& memory() {
  static Memory instance;
  return instance;
}

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

void protect(const Allocation& allocation, bool open) {
  mprotect(allocation.pages, allocation.page_bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void protect_all(bool open) {
  for (const auto& [start, allocation] : memory().allocations) {
    if (allocation.device == current_device()) protect(allocation, open);
  }
}

}  // namespace

DeviceAccess::DeviceAccess() {
  memory().mutex.lock();
  if (memory().accesses++ == 0) protect_all(true);
}

DeviceAccess::~DeviceAccess() {
  if (--memory().accesses == 0) protect_all(false);
  memory().mutex.unlock();
}

void* allocate(std::size_t bytes) {
  const std::scoped_lock lock(memory().mutex);
  if (bytes + memory_in_use() > memory().capacity) return nullptr;
  const std::size_t page_bytes = (bytes + page_size() - 1) / page_size() * page_size();
  void* mapping =
      mmap(nullptr, page_bytes + (2 * page_size()), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const Allocation allocation{.bytes = bytes,
                              .pages = static_cast<char*>(mapping) + page_size(),
                              .page_bytes = page_bytes,
                              .device = current_device()};
  // An array's size is a multiple of its alignment, so it can end right at the guard page.
  char* start = allocation.pages + page_bytes - bytes;
  protect(allocation, true);
  std::memset(start, 0x5A, bytes);
  ASAN_POISON_MEMORY_REGION(allocation.pages, page_bytes - bytes);
  protect(allocation, memory().accesses > 0);
  memory().allocations.emplace(start, allocation);
  memory().in_use.at(allocation.device) += bytes;
  return start;
}

bool release(void* pointer) {
  const std::scoped_lock lock(memory().mutex);
  const auto node = memory().allocations.extract(static_cast<const char*>(pointer));
  if (node.empty()) return false;
  const Allocation& allocation = node.mapped();
  ASAN_UNPOISON_MEMORY_REGION(allocation.pages, allocation.page_bytes);
  munmap(allocation.pages - page_size(), allocation.page_bytes + (2 * page_size()));
  memory().in_use.at(allocation.device) -= allocation.bytes;
  return true;
}

bool on_device(const void* pointer, std::size_t bytes) {
  const std::scoped_lock lock(memory().mutex);
  const auto* start = static_cast<const char*>(pointer);
  const auto holder = memory().allocations.lower_bound(start);
  return holder != memory().allocations.end() && holder->second.device == current_device() &&
         start + bytes <= holder->first + holder->second.bytes;
}

std::size_t memory_capacity() { return memory().capacity; }
std::size_t memory_in_use() {
  const std::scoped_lock lock(memory().mutex);
  return memory().in_use.at(current_device());
}

MemoryLimit::MemoryLimit(std::size_t bytes) : before_(std::exchange(memory().capacity, bytes)) {}
MemoryLimit::~MemoryLimit() { memory().capacity = before_; }

}  // namespace emulator
