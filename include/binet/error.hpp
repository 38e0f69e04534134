#pragma once

#include <stdexcept>

namespace binet {

/// The caller's input or options cannot be used. The message names the cause and what to do.
/// Any other exception is a failure of the machine or of binet.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace binet
