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

/// At most ten, of which the last may count the rest.
std::vector<std::string> first_few(std::vector<std::string> items);

void add_survival_findings(const Contents& contents, Findings& findings);

/// What the results come to, in plain words.
Findings findings_of(const Contents& contents);

}  // namespace binet
