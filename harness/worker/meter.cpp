#include "worker/meter.h"

#include <algorithm>
#include <chrono>
#include <ctime>

#include "model/error.h"
#include "model/perf_event.h"

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_DO_CLIENT_REQUEST_EXPR(otherwise, ...) (otherwise)
#endif

namespace pipediff {
namespace {

// The CPU clock costs a system call, so short intervals are read from the wall clock. Losing the core always makes an
// interval longer than this, and a long one gets what the CPU clock says is still uncharged.
constexpr int64_t longest_trusted_interval = 40'000;

constexpr int64_t shortest_span = 20'000;

int64_t wall_nanoseconds() { return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1); }

template <class T>
T& grown_to(std::vector<T>& table, size_t index) {
  if (index >= table.size()) table.resize(index + 1);
  return table[index];
}

}  // namespace

int64_t thread_cpu_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

Meter::Meter(const Run& run, Pause pause)
    : counter_(run.counter), pause_(std::move(pause)), slice_(run.slice), keep_spans_(run.spans) {
  if (counter_ != Counter::hardware && counter_ != Counter::software) return;
  perf_event_ = open_perf_event(counter_);
  if (!perf_event_) throw Error("cannot open the {} counter: {}", name_of(counter_), system_message());
}

int64_t Meter::read_count() const {
  if (counter_ == Counter::valgrind)
    return static_cast<int64_t>(VALGRIND_DO_CLIENT_REQUEST_EXPR(0, valgrind_count_request, 0, 0, 0, 0, 0));
  return read_perf_event(perf_event_);
}

int64_t Meter::elapsed_cpu_time(bool exact) {
  const int64_t now = wall_nanoseconds();
  int64_t elapsed = now - std::exchange(last_reading_, now);
  if (exact || elapsed > longest_trusted_interval) {
    elapsed = std::max<int64_t>(0, thread_cpu_nanoseconds() - cpu_time_charged_until_);
    // The kernel may take the core on the way out of that call.
    last_reading_ = wall_nanoseconds();
  }
  cpu_time_charged_until_ += elapsed;
  return elapsed;
}

void Meter::restart() {
  if (counter_ == Counter::cpu_time) cpu_time_charged_until_ = thread_cpu_nanoseconds();
  last_reading_ = counter_ == Counter::cpu_time ? wall_nanoseconds() : read_count();
}

void Meter::charge(bool exact) {
  const int64_t amount = counter_ == Counter::cpu_time ? elapsed_cpu_time(exact) : read_count() - last_reading_;
  const Account& account = open_.back().account;
  grown_to(grown_to(by_position_, account.position), account.analysis) += amount;
  grown_to(by_function_, account.function) += amount;
  total_ += amount;
  if (slice_ > 0 && total_ - slice_start_ >= slice_) {
    slice_ = pause_(total_);
    slice_start_ = total_;
    restart();
  }
}

void Meter::open(Account account) {
  if (counter_ == Counter::none) return;
  if (!open_.empty()) charge(false);
  open_.push_back({account, total_});
  if (open_.size() == 1 || counter_ != Counter::cpu_time) restart();
}

void Meter::close() {
  if (counter_ == Counter::none) return;
  charge(open_.size() == 1);
  TimedSpan& span = open_.back();
  span.length = total_ - span.start;
  if (keep_spans_ && span.length >= shortest_span) spans_.push_back(span);
  open_.pop_back();
  if (counter_ != Counter::cpu_time) restart();
}

}  // namespace pipediff
