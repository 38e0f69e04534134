#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "binet/progress.hpp"

namespace binet::test {

/// Keeps the notes, one on each line.
class Notes final : public Progress {
 public:
  void note(std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    text_.append(text).push_back('\n');
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::mutex mutex_;
  std::string text_;
};

}  // namespace binet::test
