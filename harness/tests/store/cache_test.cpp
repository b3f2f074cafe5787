#include "store/cache.h"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

namespace pipediff {
namespace {

constexpr int64_t limit = 256 << 10;

CacheKey key(int number) { return CacheKey("test").add(std::to_string(number)); }

/// Bytes that do not compress.
std::string noise(int seed, size_t size) {
  std::mt19937 random(seed);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

class CacheTest : public testing::Test {
 protected:
  fs::path entry(int number) const {
    for (const auto& file : fs::recursive_directory_iterator(cache.folder()))
      if (file.path().filename() == key(number).digest()) return file;
    return {};
  }

  int64_t bytes_stored() const {
    int64_t bytes = 0;
    for (const auto& file : fs::recursive_directory_iterator(cache.folder()))
      if (file.is_regular_file()) bytes += static_cast<int64_t>(file.file_size());
    return bytes;
  }

  ScratchFolder scratch;
  Cache cache{scratch.path() / "cache", limit};
};

TEST_F(CacheTest, GivesBackWhatWasPut) {
  cache.put(key(1), noise(1, 100));
  cache.put(key(2), "");
  EXPECT_EQ(cache.get(key(1)), noise(1, 100));
  EXPECT_EQ(cache.get(key(2)), "");
  EXPECT_FALSE(cache.get(key(3)));
  cache.erase(key(1));
  EXPECT_FALSE(cache.get(key(1)));
}

TEST_F(CacheTest, PartsOfAKeyDoNotRunTogether) {
  EXPECT_NE(CacheKey("k").add("ab").add("c").digest(), CacheKey("k").add("a").add("bc").digest());
  EXPECT_NE(CacheKey("k").add("").digest(), CacheKey("k").digest());
}

TEST_F(CacheTest, DamageNeverGivesAWrongValue) {
  const std::string value = noise(1, 50);
  cache.put(key(1), value);
  const fs::path file = entry(1);
  const std::string whole = read_file(file);
  for (size_t i = 0; i < whole.size(); ++i) {
    write_file(file, whole.substr(0, i), Durability::disposable);
    EXPECT_FALSE(cache.get(key(1))) << "cut at " << i;
    std::string flipped = whole;
    flipped[i] ^= 1;
    write_file(file, flipped, Durability::disposable);
    EXPECT_EQ(cache.get(key(1)).value_or(value), value) << "flipped at " << i;
  }
}

TEST_F(CacheTest, AnotherKeysEntryIsAMiss) {
  cache.put(key(1), "one");
  cache.put(key(2), "two");
  fs::rename(entry(1), entry(2));
  EXPECT_FALSE(cache.get(key(2)));
}

TEST_F(CacheTest, StaysInBoundsAndKeepsWhatWasUsedLast) {
  for (int i = 0; i < 10; ++i) {
    cache.put(key(i), noise(i, 20'000));
    fs::last_write_time(entry(i), fs::last_write_time(entry(i)) - std::chrono::hours(100 - i));
  }
  ASSERT_TRUE(cache.get(key(0)));
  for (int i = 10; i < 15; ++i) {
    cache.put(key(i), noise(i, 20'000));
    EXPECT_LE(bytes_stored(), limit);
  }
  EXPECT_TRUE(cache.get(key(0)));
  EXPECT_FALSE(cache.get(key(1)));
}

TEST_F(CacheTest, ConcurrentUsersSeeWholeValues) {
  std::atomic<int> hits = 0;
  std::vector<std::jthread> users(4);
  for (std::jthread& user : users) {
    user = std::jthread([&] {
      for (int i = 0; i < 60; ++i) {
        const std::string value = noise(i % 20, 20'000);
        cache.put(key(i % 20), value);
        const auto found = cache.get(key(i % 20));
        hits += found ? 1 : 0;
        EXPECT_TRUE(found.value_or(value) == value);
      }
    });
  }
  users.clear();
  EXPECT_GT(hits, 0);
  EXPECT_LE(bytes_stored(), limit);
}

TEST_F(CacheTest, AFolderThatCannotBeMadeIsAMiss) {
  write_file(scratch.path() / "cache", "a file");
  cache.put(key(1), "one");
  EXPECT_FALSE(cache.get(key(1)));
}

TEST_F(CacheTest, AFilesDigestFollowsItsBytesAndNotItsDate) {
  const fs::path file = scratch.path() / "library";
  write_file(file, noise(1, 1 << 20));
  const auto date = fs::last_write_time(file);
  EXPECT_EQ(cache.file_digest(file), content_digest(noise(1, 1 << 20)));
  write_file(file, noise(2, 1 << 20));
  fs::last_write_time(file, date);
  EXPECT_EQ(cache.file_digest(file), content_digest(noise(2, 1 << 20)));
}

}  // namespace
}  // namespace pipediff
