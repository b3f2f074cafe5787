// Charges every nanosecond or instruction to exactly one pass or analysis.
#pragma once

#include <functional>

#include "model/descriptor.h"
#include "model/protocol.h"

namespace pipediff {

class Meter {
 public:
  /// Analyses and functions are numbered by the caller, from 1.
  struct Account {
    uint32_t position = 0;
    uint32_t analysis = 0;
    uint32_t function = 0;
  };
  struct TimedSpan {
    Account account;
    int64_t start = 0;
    int64_t length = 0;
  };

  /// Called at the end of each slice with what has been spent; it returns the length of the next slice.
  using Pause = std::function<int64_t(int64_t spent)>;

  Meter(const Run& run, Pause pause);

  /// Nothing is charged while no account is open.
  void open(Account account);
  void close();

  int64_t total() const { return total_; }
  const std::vector<std::vector<int64_t>>& by_position_and_analysis() const { return by_position_; }
  const std::vector<int64_t>& by_function() const { return by_function_; }
  const std::vector<TimedSpan>& spans() const { return spans_; }

 private:
  int64_t read_count() const;
  int64_t elapsed_cpu_time(bool exact);
  void charge(bool exact);
  void restart();

  Counter counter_;
  Descriptor perf_event_;
  Pause pause_;
  int64_t slice_;
  bool keep_spans_;

  std::vector<TimedSpan> open_;
  int64_t last_reading_ = 0;
  int64_t cpu_time_charged_until_ = 0;
  int64_t total_ = 0;
  int64_t slice_start_ = 0;
  std::vector<std::vector<int64_t>> by_position_;
  std::vector<int64_t> by_function_;
  std::vector<TimedSpan> spans_;
};

int64_t thread_cpu_nanoseconds();

}  // namespace pipediff
