#include <gmock/gmock.h>

#include <cmath>

#include "io/output_file.hpp"
#include "io/run_record.hpp"
#include "io/staged_output.hpp"
#include "io/table.hpp"
#include "support/data.hpp"
#include "support/files.hpp"

namespace binet::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Writers : public WithFolder {
 protected:
  void write_result(std::string_view content, bool force) const {
    StagedOutput output(place("out/"), StagedOutput::Kind::result_folder, force);
    write_lines(output.path() / "table.tsv", content);
    write_run_record(output.path(), {});
    output.commit();
  }
};

TEST_F(Writers, TablesKeepIdsAsText) {
  const std::vector<std::string> ids = {"=SUM(A1)", "a,b",
                                        "50%-\"x\"\tand a name past sixteen bytes", "@x"};
  const std::vector<std::uint32_t> members = {2, 0, 1};
  write_tsv(place(),
            {"t",
             2,
             {{"n", Integers([](std::size_t row) { return -static_cast<std::int64_t>(row); })},
              {"x", Reals([](std::size_t row) { return row == 0 ? 2.0 / 3 : std::nan(""); })},
              {"id", Texts([&](std::size_t row) { return std::string_view(ids[3 * row]); })},
              {"list", IdLists{ids, [&](std::size_t row) {
                                 return std::span(members).first(3 - (3 * row));
                               }}}}});
  EXPECT_EQ(
      load("t.tsv"),
      "n\tx\tid\tlist\n"
      "0\t0.666666667\t%3DSUM(A1)\t50%25-%22x%22%09and a name past sixteen bytes,%3DSUM(A1),a%2Cb\n"
      "-1\tNA\t%40x\t\n");
}

TEST_F(Writers, TheLastFlushIsChecked) {
  EXPECT_THAT([] { write_lines("/dev/full", "x"); },
              testing::ThrowsMessage<std::system_error>(HasSubstr("No space left")));
}

TEST_F(Writers, AResultIsReplacedOnlyByForceAndOnlyWhenComplete) {
  write_result("old", false);
  EXPECT_THAT(refusal([&] { write_result("new", false); }), HasSubstr("--force"));
  {
    const StagedOutput abandoned(place("out"), StagedOutput::Kind::result_folder, true);
    write_lines(abandoned.path() / "table.tsv", "half");
    EXPECT_THAT(refusal([&] { write_result("new", true); }), HasSubstr("another run"));
    EXPECT_THAT(refusal([&] { abandoned.protect(place("out/table.tsv")); }),
                HasSubstr("would replace the input"));
  }
  EXPECT_EQ(load("out/table.tsv"), "old");
  EXPECT_FALSE(fs::exists(place("out.partial")));
  write_result("new", true);
  EXPECT_EQ(load("out/table.tsv"), "new");
  EXPECT_FALSE(fs::exists(place("out.partial")));
}

TEST_F(Writers, ForceSparesWhatBinetDidNotWrite) {
  write_result("old", false);
  save("out/notes.txt", "mine");
  EXPECT_THAT(refusal([&] { write_result("new", true); }), HasSubstr("notes.txt"));
  save("out/run.json", "{}");
  EXPECT_THAT(refusal([&] { write_result("new", true); }), HasSubstr("not written by binet"));
  EXPECT_THAT(
      refusal([&] { StagedOutput(place("out/notes.txt"), StagedOutput::Kind::data_set, true); }),
      HasSubstr("not written by binet"));
  EXPECT_EQ(load("out/notes.txt"), "mine");
}

TEST_F(Writers, ClearsUpAfterAKilledRunButNotAfterStrangers) {
  save("out.partial/result/half.tsv", "half");
  EXPECT_THAT(refusal([&] { write_result("new", false); }), HasSubstr("in the way"));
  save("out.partial/binet.lock", "");
  write_result("new", false);
  EXPECT_FALSE(fs::exists(place("out/half.tsv")));
  EXPECT_FALSE(fs::exists(place("out.partial")));
}

}  // namespace
}  // namespace binet::test
