#include "prepare/sample_ids.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "prepare/clinical.hpp"
#include "prepare/join_clinical.hpp"
#include "prepare/pairing.hpp"
#include "support/data.hpp"

namespace binet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using IdList = std::vector<std::string>;

Expression with_samples(IdList samples) {
  Expression data = matrix(1, samples.size(), [](std::size_t, std::size_t) { return 1; });
  data.samples = std::move(samples);
  return data;
}

/// Each sample's cell once the tables are joined; "none" if it has no row.
IdList joined_cells(Expression data, const std::vector<Clinical>& tables, std::string_view column) {
  std::vector<ClinicalFile> files(tables.size());
  std::ranges::transform(tables, files.begin(),
                         [](const Clinical& table) { return ClinicalFile{"file", table}; });
  Progress silent;
  join_clinical({&data, 1}, files, silent);
  IdList cells;
  for (const std::string& id : data.samples) {
    const IdList& ids = data.clinical.samples;
    const std::size_t row = std::ranges::find(ids, id) - ids.begin();
    cells.push_back(row < ids.size() ? require_column(data.clinical, column, "test").cells[row]
                                     : "none");
  }
  return cells;
}

/// Which row each sample gets.
IdList rows_found(IdList samples, const IdList& rows) {
  return joined_cells(with_samples(std::move(samples)),
                      {{.samples = rows, .columns = {{"row", rows}}}}, "row");
}

/// Samples are shuffled first, and each is its own value in the column `key`.
IdList pairs_found(IdList tumor_ids, IdList stroma_ids, const PrepareOptions& options = {}) {
  std::mt19937 random(tumor_ids.size());
  const auto side = [&](IdList& ids) {
    std::ranges::shuffle(ids, random);
    Expression data = with_samples(ids);
    data.clinical = {.samples = ids, .columns = {{"key", ids}}};
    return data;
  };
  const Expression tumor = side(tumor_ids);
  const Expression stroma = side(stroma_ids);
  std::vector<Dropped> dropped;
  Progress silent;
  IdList pairs;
  for (const Patient& patient : pair_samples(tumor, stroma, options, dropped, silent))
    pairs.push_back(tumor.samples[patient.tumor] + " " + stroma.samples[patient.stroma]);
  return pairs;
}

TEST(SampleIds, MatchInAnySpellingThatIsUnambiguous) {
  EXPECT_THAT(rows_found({"X1.a", "p 2", "7", "CD4+", "s1", "S1", "q.1"},
                         {"1-A", "P_2", "007", "CD4-", "S1", "q-1", "q_1"}),
              ElementsAre("1-A", "P_2", "007", "none", "none", "S1", "none"));
}

TEST(SampleIds, BarcodesMatchByPatientAndType) {
  EXPECT_THAT(
      rows_found({"TCGA-AA-0001-01A-11R", "TCGA-AA-0002-01B", "TCGA-AA-0003", "TCGA-AA-0004",
                  "TCGA-AA-0005-01A", "TCGA-AA-0006-01C"},
                 {"TCGA.AA.0001.01B", "TCGA.AA.0001.01A", "TCGA.AA.0001", "tcga-aa-0002",
                  "TCGA-AA-0003-11A", "TCGA-AA-0003-06A", "TCGA-AA-0003-01A", "TCGA-AA-0004-11A",
                  "TCGA-AA-0005-11A", "TCGA-AA-0006-01A", "TCGA-AA-0006-01B"}),
      ElementsAre("TCGA.AA.0001.01A", "tcga-aa-0002", "TCGA-AA-0003-01A", "none", "none", ""));
}

TEST(SampleIds, PatientsAreReachedThroughTheirSamples) {
  // Sample 1 is not from patient 1.
  const Clinical samples{.samples = {"1", "2", "3", "4"},
                         .columns = {{"PATIENT_ID", {"2", "1", "1", "9"}}},
                         .id_column = "SAMPLE_ID"};
  const Clinical patients{
      .samples = {"1", "2"}, .columns = {{"age", {"61", "62"}}}, .id_column = "PATIENT_ID"};
  const Expression data = with_samples(samples.samples);
  EXPECT_THAT(joined_cells(data, {samples, patients}, "age"), ElementsAre("62", "61", "61", ""));
  EXPECT_THAT(joined_cells(data, {patients, samples}, "age"), ElementsAre("62", "61", "61", ""));
  EXPECT_THAT(refusal([&] { joined_cells(with_samples({"s"}), {patients}, "age"); }),
              HasSubstr("second --clinical"));
}

TEST(SampleIds, AGivenColumnReplacesAStoredOneButNotAnotherGivenOne) {
  Expression data = with_samples({"A", "B"});
  data.clinical = {.samples = {"A", "B"}, .columns = {{"Age", {"1", "2"}}, {"sex", {"f", "m"}}}};
  const Clinical given{.samples = {"B"}, .columns = {{"age", {"3"}}}};
  EXPECT_THAT(joined_cells(data, {given}, "age"), ElementsAre("", "3"));
  EXPECT_THAT(joined_cells(data, {given}, "sex"), ElementsAre("f", "m"));
  const Clinical other{.samples = {"B"}, .columns = {{"age", {"4"}}}};
  EXPECT_THAT(refusal([&] { joined_cells(data, {given, other}, "age"); }),
              HasSubstr("another clinical table"));
}

TEST(SampleIds, APatientCountsOnceAndByTheTumor) {
  using Views = std::vector<std::string_view>;
  EXPECT_THAT(
      surplus_samples({}, Views{"TCGA-AA-0001-06A", "TCGA-AA-0001-01B", "TCGA-AA-0001-01A",
                                "TCGA-AA-0002-11A", "TCGA-AA-0003-06A"}),
      ElementsAre(Key("TCGA-AA-0001-01B"), Key("TCGA-AA-0001-06A"), Key("TCGA-AA-0002-11A")));
  EXPECT_TRUE(surplus_samples({}, Views{"TCGA-AA-0001-11A", "TCGA-AA-0002-11A"}).empty());

  const Views all = {"a", "b", "c", "d"};
  Clinical table{.samples = {"a", "b", "c", "d"}, .columns = {{"patient", {"1", "1", "2", "3"}}}};
  EXPECT_THAT(surplus_samples(table, all), ElementsAre(Key("b")));
  table.columns.push_back({"SAMPLE_TYPE", {"Metastasis", "Primary", "Normal", "Normal-like"}});
  EXPECT_THAT(surplus_samples(table, all), ElementsAre(Key("a"), Key("c")));
  table.columns[1].name = "tissue";
  EXPECT_THAT(refusal([&] { surplus_samples(table, all); }),
              HasSubstr("differ in column \"tissue\""));
  table.columns[0].cells = {"yes", "yes", "no", "no"};
  EXPECT_TRUE(surplus_samples(table, all).empty());
}

TEST(SampleIds, TissuesPairByBarcode) {
  EXPECT_THAT(
      pairs_found({"TCGA-AA-0001-01B", "TCGA-AA-0001-01A", "TCGA-AA-0001-11A", "TCGA-AA-0002-11A",
                   "TCGA-AA-0003-01A"},
                  {"TCGA-AA-0001-10A", "TCGA-AA-0001-11A", "TCGA-AA-0002-11A", "TCGA.AA.0003"}),
      ElementsAre("TCGA-AA-0001-01A TCGA-AA-0001-11A", "TCGA-AA-0003-01A TCGA.AA.0003"));
}

TEST(SampleIds, AColumnPairsThemWithoutTheMarkOfTheTissue) {
  const PrepareOptions by_key{.pair_by = "key"};
  EXPECT_THAT(pairs_found({"P1A", "P2A", "P11A"}, {"P11B", "P2B"}, by_key),
              ElementsAre("P11A P11B", "P2A P2B"));
  EXPECT_THAT(pairs_found({"T10", "T11", "T12"}, {"stroma 10", "stroma 20"}, by_key),
              ElementsAre("T10 stroma 10"));
  EXPECT_THAT(pairs_found({"a_1", "b_1"}, {"a_2", "b_2"}, by_key),
              ElementsAre("a_1 a_2", "b_1 b_2"));
  // Digits belong to the patient's number, even where all of one tissue share them.
  EXPECT_THAT(refusal([&] { pairs_found({"P11", "P12"}, {"P21", "P22"}, by_key); }),
              HasSubstr("no tumor sample and stroma sample agree"));
  EXPECT_THAT(refusal([&] { pairs_found({"P11", "P21"}, {"P12", "P22"}, by_key); }),
              HasSubstr("no tumor sample and stroma sample agree"));
}

}  // namespace
}  // namespace binet::test
