#pragma once

#include <string>
#include <vector>

#include "report/contents.hpp"

namespace binet {

/// A lead that can be read alone, and what supports it.
struct Statement {
  std::string lead;
  std::string detail;
  std::vector<std::string> items = {};
};

struct Findings {
  std::vector<Statement> results;
  std::vector<Statement> warnings;
};

/// What the results come to, in plain words.
Findings findings_of(const Contents& contents);

}  // namespace binet
