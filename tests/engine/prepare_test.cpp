#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "prepare/scaling.hpp"
#include "support/data.hpp"

namespace binet::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> tumor_changes(const PreparedPair& pair) {
  std::vector<std::string> changes;
  for (const Dropped& entry : pair.dropped) {
    if (entry.source == "tumor")
      changes.push_back(entry.id + " " + entry.action + ": " + entry.reason);
  }
  return changes;
}

Scale detected(std::vector<double> values, std::optional<double> floor = {}) {
  Expression expression = matrix({std::move(values)});
  expression.scale = Scale::automatic;
  expression.floor = floor;
  return resolve_scale(expression);
}

TEST(Prepare, DropsAndFillsRows) {
  const Expression data = matrix({{1, 2, 3, 4, 9},
                                  {2, 2, 2, 2, 2},
                                  {1, gap, gap, 4, 5},
                                  {1, 2, gap, 4, 9},
                                  {3, 3, gap, 3, 3}});
  const PreparedPair pair = prepared(data, data);
  EXPECT_THAT(
      tumor_changes(pair),
      ElementsAre("g00001 dropped: constant", "g00002 dropped: over 20% missing",
                  "g00003 filled: 1 missing; set to the median", "g00004 dropped: constant"));
  const Profiles& profiles = pair.tumor.profiles;
  EXPECT_TRUE(std::equal(profiles.row(0), profiles.row(1), profiles.row(1)));
}

TEST(Prepare, FiltersTheFloorOfAShareWithTiesToTheEarlierRow) {
  const Expression data = matrix(100, 4, [](std::size_t row, std::size_t i) {
    return i == 0 ? 1 + static_cast<double>(row >= 50) : 0;
  });
  const PreparedPair pair = prepared(data, data, {.variance_filter = 0.29});
  EXPECT_EQ(pair.tumor.ids.size(), 71);
  EXPECT_EQ(pair.tumor.ids[0], "g00029");
}

TEST(Prepare, NamesEqualIdsByTheirValues) {
  Expression data = matrix({{5, 1, 2, 3}, {1, 9, 2, 3}, {1, 2, 3, 7}, {4, 3, 2, 1}});
  data.rows = {"TP53", "TP53", "TP53#2", "A"};
  const PreparedPair pair = prepared(data, data);
  EXPECT_THAT(pair.tumor.ids, ElementsAre("A", "TP53", "TP53#3", "TP53#2"));
  EXPECT_THAT(pair.tumor.genes, ElementsAre(0, 1, 1, 2));
  EXPECT_LT(pair.tumor.profiles.row(1)[0], 0);
}

TEST(Prepare, JoinsSamplesByIdOrByPairs) {
  const Expression tumor = matrix({{1, 2, 4, 8, 5}});
  Expression stroma = matrix({{8, 4, 2, 1, 0}});
  stroma.samples = {"s00003", "s00002", "s00001", "s00000", "other"};
  const PreparedPair by_id = prepared(tumor, stroma);
  EXPECT_EQ(by_id.tumor.profiles.values, by_id.stroma.profiles.values);
  EXPECT_THAT(tumor_changes(by_id), ElementsAre("s00004 dropped: no partner in the other tissue"));

  stroma.samples = {"d", "c", "b", "a", "e"};
  EXPECT_THAT(refusal([&] { prepared(tumor, stroma); }),
              AllOf(HasSubstr("s00000"), HasSubstr("\"d\""), HasSubstr("--pairs")));
  PrepareOptions options{
      .pairs = {{"s00002", "c"}, {"s00000", "a"}, {"s00001", "b"}, {"s00003", "d"}}};
  EXPECT_EQ(prepared(tumor, stroma, options).stroma.profiles.values, by_id.stroma.profiles.values);
  options.pairs.push_back({"s00004", "a"});
  EXPECT_THAT(refusal([&] { prepared(tumor, stroma, options); }), HasSubstr("joins \"a\" to both"));
}

TEST(Prepare, DropsASampleWithNoValues) {
  const Expression data = matrix({{1, 2, 3, 4, 9, gap}, {2, 1, 5, 2, 2, gap}});
  EXPECT_THAT(tumor_changes(prepared(data, data)), ElementsAre("s00005 dropped: no values"));
}

TEST(Prepare, DetectsTheScale) {
  EXPECT_EQ(detected({-3, 0, 12.5, 100}), Scale::log2);
  EXPECT_EQ(detected({0, 3, gap, 5000}), Scale::counts);
  EXPECT_EQ(detected({0, 3.5, 5000}), Scale::linear);
  std::vector<double> mostly_zeros(1000);
  mostly_zeros[0] = 250.5;
  EXPECT_EQ(detected(mostly_zeros), Scale::linear);
  std::vector<double> one_outlier(100, 7.5);
  one_outlier[0] = 250;
  EXPECT_EQ(detected(one_outlier), Scale::log2);
  EXPECT_THAT(refusal([] { detected({-20, 3, 5000}); }),
              AllOf(HasSubstr("--floor"), HasSubstr("--scale")));
  EXPECT_EQ(detected({-20, 3, 5000.5}, 20), Scale::linear);
}

TEST(Prepare, DropsWhatCovariatesExplainOrLack) {
  Expression data = matrix({{1, 1, 1, 5, 5, 5, 9}, {1, 2, 4, 3, 8, 5, 7}});
  data.clinical = {.samples = data.samples,
                   .columns = {{"batch", {"a", "a", "a", "b", "b", "b", ""}},
                               {"age", {"1", "2", "3", "4", "5", "old", "7"}}}};
  const PreparedPair pair = prepared(data, data, {.variance_filter = 0, .covariates = {"batch"}});
  EXPECT_THAT(tumor_changes(pair), ElementsAre("s00006 dropped: no value for covariate batch",
                                               "g00000 dropped: explained by the covariates"));
  EXPECT_EQ(pair.degrees_of_freedom, 3);
  EXPECT_THAT(refusal([&] { prepared(data, data, {.covariates = {"age"}}); }),
              HasSubstr("mixes numbers"));
  EXPECT_THAT(refusal([&] { prepared(data, data, {.covariates = {"sex"}}); }),
              HasSubstr("\"batch\", \"age\""));
}

TEST(Prepare, RefusesWhatCannotBeCorrelated) {
  const auto cause = [](const Expression& data) { return refusal([&] { prepared(data, data); }); };
  EXPECT_THAT(cause(matrix({{1, 2, 3}})), HasSubstr("at least 4"));
  EXPECT_THAT(cause(matrix({{1, 1, 1, 1}})), HasSubstr("no row is left"));
  EXPECT_THAT(cause(matrix({{1, 2, 3, HUGE_VAL}})), HasSubstr("no expression level"));
}

}  // namespace
}  // namespace binet::test
