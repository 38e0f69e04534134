#include "tasks/team.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace binet {

Ranks::Message Ranks::receive(int sender, const std::function<void()>& idle) {
  using std::chrono::microseconds;
  for (microseconds pause(20);; pause = std::min(2 * pause, microseconds(1000))) {
    if (std::optional<Message> message = poll(sender)) return std::move(*message);
    idle();
    std::this_thread::sleep_for(pause);
  }
}

std::string Ranks::share(std::string text, const std::function<void()>& idle) {
  if (rank() > 0) return receive(0, idle).bytes;
  for (int other = 1; other < size(); ++other) send(other, text);
  return text;
}

}  // namespace binet
