// The history of all comparisons on all machines, in one SQLite file. docs/nightly.md describes its tables.
#pragma once

#include <memory>

#include "model/history.h"
#include "store/files.h"

namespace SQLite {
class Database;
}

namespace pipediff {

/// One transaction: what is added counts only once it is committed, and other writers wait until then.
class History {
 public:
  enum class Access { read, write };

  /// For writing, a missing file is made.
  History(fs::path file, Access access);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History();

  /// A night with the commit and the start of a stored one replaces it.
  void add(const Track& track);
  void commit();

  /// Without their nights and series.
  std::vector<Track> tracks() const;
  Track load(const std::string& machine, const std::string& comparison) const;

 private:
  /// Turns SQLite's exceptions into Errors.
  template <class Action>
  auto guarded(Action action) const;

  fs::path file_;
  std::unique_ptr<SQLite::Database> database_;
  bool has_tables_ = true;
};

}  // namespace pipediff
