#include "store/history.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "model/error.h"

namespace pipediff {
namespace {

constexpr int history_format = 1;
constexpr int application_id = 0x50446966;  // "PDif"
constexpr int wait_milliseconds = 120'000;

// Readings are stored series by series, which is how they are read.
constexpr const char* schema = R"(
CREATE TABLE tracks (id INTEGER PRIMARY KEY, machine TEXT NOT NULL, comparison TEXT NOT NULL, command TEXT NOT NULL,
                     UNIQUE (machine, comparison));
CREATE TABLE nights (id INTEGER PRIMARY KEY, track INTEGER NOT NULL REFERENCES tracks, started TEXT NOT NULL,
                     commit_id TEXT NOT NULL, setup TEXT NOT NULL, UNIQUE (track, started, commit_id));
CREATE TABLE series (id INTEGER PRIMARY KEY, track INTEGER NOT NULL REFERENCES tracks, metric TEXT NOT NULL,
                     counter TEXT NOT NULL, pass TEXT NOT NULL, UNIQUE (track, metric, counter, pass));
CREATE TABLE readings (series INTEGER NOT NULL REFERENCES series, night INTEGER NOT NULL REFERENCES nights,
                       baseline REAL NOT NULL, candidate REAL NOT NULL, error REAL NOT NULL,
                       PRIMARY KEY (series, night)) WITHOUT ROWID;
)";

/// Runs a statement to its end, and returns the first column of its last row, or 0.
template <class... Values>
int64_t execute(SQLite::Statement& statement, const Values&... values) {
  statement.reset();
  SQLite::bind(statement, values...);
  int64_t result = 0;
  while (statement.executeStep()) result = statement.getColumn(0).getInt64();
  return result;
}

}  // namespace

template <class Action>
auto History::guarded(Action action) const try {
  return action();
} catch (const SQLite::Exception& error) {
  // SQLite's "disk I/O error" does not say which.
  const int cause =
      database_ && error.getErrorCode() == SQLITE_IOERR ? sqlite3_system_errno(database_->getHandle()) : 0;
  throw Error(
      "cannot use the history '{}': {}; check the file and the room on its disk, or name another with --history",
      file_.string(), cause != 0 ? std::generic_category().message(cause) : error.what());
}

History::History(fs::path file, Access access) : file_(std::move(file)) {
  if (access == Access::write)
    check_writable(file_);
  else if (!fs::exists(file_))
    throw Error("there is no history '{}'; name one with --history, or start it with `pipediff history add`",
                file_.string());
  guarded([&] {
    // A reader too must be able to write, in order to roll back what a killed writer left.
    database_ = std::make_unique<SQLite::Database>(
        fs::absolute(file_).string(),
        SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | (access == Access::write ? SQLite::OPEN_CREATE : 0),
        wait_milliseconds);
    database_->exec(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
    const auto number = [&](const char* query) { return database_->execAndGet(query).getInt(); };
    const int format = number("PRAGMA user_version");
    has_tables_ = number("SELECT count(*) FROM sqlite_master") > 0;
    if (format > history_format)
      throw Error("'{}' has history format {}, and this pipediff reads up to {}; upgrade pipediff", file_.string(),
                  format, history_format);
    if (has_tables_ && number("PRAGMA application_id") != application_id)
      throw Error("'{}' is another program's database; name another file with --history", file_.string());
    if (has_tables_ || access == Access::read) return;
    database_->exec(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {};", schema, application_id,
                                history_format));
    has_tables_ = true;
  });
}

History::~History() = default;

void History::add(const Track& track) {
  guarded([&] {
    SQLite::Statement add_track(*database_,
                                "INSERT INTO tracks (machine, comparison, command) VALUES (?, ?, ?) "
                                "ON CONFLICT DO UPDATE SET command = excluded.command RETURNING id");
    SQLite::Statement add_night(*database_,
                                "INSERT INTO nights (track, started, commit_id, setup) VALUES (?, ?, ?, ?) "
                                "ON CONFLICT DO UPDATE SET setup = excluded.setup RETURNING id");
    SQLite::Statement clear_night(
        *database_,
        "DELETE FROM readings WHERE series IN (SELECT id FROM series WHERE track = ? AND counter = ?) AND night = ?");
    SQLite::Statement add_series(*database_,
                                 "INSERT INTO series (track, metric, counter, pass) VALUES (?, ?, ?, ?) "
                                 "ON CONFLICT DO UPDATE SET pass = pass RETURNING id");
    SQLite::Statement add_reading(*database_, "INSERT INTO readings VALUES (?, ?, ?, ?, ?)");
    const int64_t id = execute(add_track, track.machine, track.comparison, track.command);
    // What another counter measured on the same night stays.
    std::set<std::string> counters{""};
    for (const Series& series : track.series) counters.insert(series.key.counter);
    std::vector<int64_t> nights;
    for (const Night& night : track.nights) {
      nights.push_back(execute(add_night, id, night.started, night.commit, night.setup));
      for (const std::string& counter : counters) execute(clear_night, id, counter, nights.back());
    }
    for (const auto& [key, readings] : track.series) {
      const int64_t series = execute(add_series, id, key.metric, key.counter, key.pass);
      for (const auto& [night, value, error] : readings)
        execute(add_reading, series, nights.at(night), value.baseline, value.candidate, error);
    }
  });
}

void History::commit() {
  guarded([&] { database_->exec("COMMIT"); });
}

std::vector<Track> History::tracks() const {
  return guarded([&] {
    std::vector<Track> tracks;
    if (!has_tables_) return tracks;
    SQLite::Statement rows(*database_, "SELECT machine, comparison FROM tracks ORDER BY machine, id");
    while (rows.executeStep()) tracks.push_back({rows.getColumn(0).getString(), rows.getColumn(1).getString()});
    return tracks;
  });
}

Track History::load(const std::string& machine, const std::string& comparison) const {
  return guarded([&] {
    Track track{machine, comparison};
    SQLite::Statement found(*database_, "SELECT id, command FROM tracks WHERE machine = ? AND comparison = ?");
    SQLite::bind(found, machine, comparison);
    if (!found.executeStep()) return track;
    track.command = found.getColumn(1).getString();

    SQLite::Statement nights(*database_,
                             "SELECT id, commit_id, started, setup FROM nights WHERE track = ? ORDER BY started, id");
    nights.bind(1, found.getColumn(0).getInt64());
    std::unordered_map<int64_t, size_t> index_of_night;
    while (nights.executeStep()) {
      index_of_night[nights.getColumn(0).getInt64()] = track.nights.size();
      track.nights.push_back(
          {nights.getColumn(1).getString(), nights.getColumn(2).getString(), nights.getColumn(3).getString()});
    }

    SQLite::Statement keys(
        *database_, "SELECT id, metric, counter, pass FROM series WHERE track = ? ORDER BY metric, counter, pass");
    SQLite::Statement readings(*database_, "SELECT night, baseline, candidate, error FROM readings WHERE series = ?");
    keys.bind(1, found.getColumn(0).getInt64());
    while (keys.executeStep()) {
      Series series{{keys.getColumn(1).getString(), keys.getColumn(2).getString(), keys.getColumn(3).getString()}};
      series.readings.reserve(track.nights.size());
      readings.reset();
      readings.bind(1, keys.getColumn(0).getInt64());
      // Users may have deleted nights.
      while (readings.executeStep())
        if (const auto night = index_of_night.find(readings.getColumn(0).getInt64()); night != index_of_night.end())
          series.readings.push_back({night->second,
                                     {readings.getColumn(1).getDouble(), readings.getColumn(2).getDouble()},
                                     readings.getColumn(3).getDouble()});
      std::ranges::sort(series.readings, {}, &Reading::night);
      if (!series.readings.empty()) track.series.push_back(std::move(series));
    }
    return track;
  });
}

}  // namespace pipediff
