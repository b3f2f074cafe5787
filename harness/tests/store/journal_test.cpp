#include "store/journal.h"

#include <gtest/gtest.h>

namespace pipediff {
namespace {

using Records = std::vector<std::string>;

struct JournalTest : testing::Test {
  Journal open() const { return {folder.path(), key}; }
  fs::path file() const { return folder.path() / key.digest(); }

  static Records records_of(Journal journal) {
    Records records;
    journal.replay([&](std::string_view record) { records.emplace_back(record); });
    return records;
  }

  ScratchFolder folder;
  CacheKey key{"run"};
};

TEST_F(JournalTest, AKillAtAnyByteLosesOnlyTheLastRecord) {
  open().append("first");
  const size_t first_ends = fs::file_size(file());
  open().append("second");
  const std::string whole = read_file(file());
  EXPECT_EQ(records_of(open()), (Records{"first", "second"}));
  for (size_t size = first_ends; size < whole.size(); ++size) {
    write_file(file(), whole.substr(0, size), Durability::disposable);
    EXPECT_EQ(records_of(open()), Records{"first"});
    open().append("third");
    EXPECT_EQ(records_of(open()), (Records{"first", "third"}));
  }
}

TEST_F(JournalTest, OnlyOneOwnerSeesIt) {
  Journal owner = open();
  owner.append("mine");
  Journal other = open();
  other.append("theirs");
  other.remove();
  EXPECT_EQ(records_of(open()), Records{});
  EXPECT_EQ(records_of(std::move(owner)), Records{"mine"});
}

}  // namespace
}  // namespace pipediff
