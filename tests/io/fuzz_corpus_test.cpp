// Replays the fuzzers' corpus, with what they have found, and seeded changes to it.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "fuzz/targets.hpp"

namespace binet::test {
namespace {

/// Overwrites a few bytes with a piece of the same text, so that keywords and numbers move about.
std::string spliced(std::string text, std::mt19937& random) {
  for (std::size_t edits = 1 + (random() % 3); edits > 0 && !text.empty(); --edits) {
    const std::size_t from = random() % text.size();
    const std::string piece = text.substr(from, random() % 6);
    const std::size_t to = random() % text.size();
    text.replace(to, random() % 4, piece);
  }
  return text;
}

TEST(FuzzCorpus, GivesAWholeResultOrAnInputError) {
  std::mt19937 random(1);
  for (const FuzzTarget& target : fuzz_targets()) {
    const std::filesystem::directory_iterator folder(std::filesystem::path(BINET_FUZZ_CORPUS) /
                                                     target.name);
    std::size_t accepted = 0;
    for (const std::filesystem::path& path :
         std::set<std::filesystem::path>(begin(folder), end(folder))) {
      std::ostringstream seed;
      seed << std::ifstream(path, std::ios::binary).rdbuf();
      EXPECT_EQ(target.accepts(seed.str()), path.extension() != ".bad") << path;
      for (int round = 0; round < 40; ++round) {
        const std::string text = spliced(seed.str(), random);
        EXPECT_NO_THROW(accepted += target.accepts(text) ? 1 : 0) << path << '\n' << text;
      }
    }
    EXPECT_GT(accepted, 0) << target.name;
  }
}

}  // namespace
}  // namespace binet::test
