#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace binet::test {

/// A test with an empty folder of its own.
class WithFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "binet-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::filesystem::path place(const std::string& name = "") const {
    return folder_ / name;
  }

  // NOLINTNEXTLINE(*-nodiscard): the path is only a convenience
  std::filesystem::path save(const std::string& name, std::string_view content) const {
    std::filesystem::create_directories(place(name).parent_path());
    std::ofstream(place(name), std::ios::binary) << content;
    return place(name);
  }

  [[nodiscard]] std::string load(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(place(name), std::ios::binary).rdbuf();
    return content.str();
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace binet::test
