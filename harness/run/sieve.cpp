#include "run/sieve.h"

namespace pipediff {
namespace {

// A worker never frees a module.
constexpr int trials_for_each_worker = 64;

}  // namespace

bool Sieve::lets_through(const std::string& trial, const std::string& good) {
  if (trials_ == trials_for_each_worker) was_right(good);
  if (!was_right_) return true;
  ++trials_;
  // A worker that failed may have done so for what it ran before.
  return test_(trial, workers_) || !workers_.baseline;
}

bool Sieve::was_right(const std::string& good) {
  if (std::exchange(trials_, 0) > 0) was_right_ = test_(good, workers_);
  workers_ = {};
  return was_right_;
}

}  // namespace pipediff
