#pragma once

#include <cstdint>
#include <string_view>

namespace binet {

/// Receives news of long work. This base class ignores all of it.
/// Calls may come from several threads at once, and an override may throw to cancel the work.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  virtual ~Progress() = default;

  /// Ends the current stage and starts one of `total` units, or of unknown length if that is 0.
  virtual void begin(std::string_view /*stage*/, std::uint64_t /*total*/) {}
  virtual void advance(std::uint64_t /*units*/) {}
  /// A fact that the user should know, as one sentence.
  virtual void note(std::string_view /*text*/) {}
};

}  // namespace binet
