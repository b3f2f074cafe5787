// Rules out most trials of a reduction in workers that have run trials before. For a small module, much of a fresh
// worker's time goes to faulting in LLVM's code again.
#pragma once

#include <functional>

#include "model/fields.h"
#include "run/worker_process.h"

namespace pipediff {

/// State that outlives a module, such as a debug counter, can mislead it. So what it lets through must still be tried
/// afresh, and workers that are still alive must pass a module that is known to be good before they go.
class Sieve {
 public:
  /// Starts the workers if there are none, and ends them if one fails.
  using Test = std::function<bool(const std::string& module, Pair<Worker>& workers)>;

  explicit Sieve(Test test) : test_(std::move(test)) {}

  bool lets_through(const std::string& trial, const std::string& good);

  /// Whether all that it has ruled out can be trusted. Once not, it lets everything through.
  bool was_right(const std::string& good);

 private:
  Test test_;
  Pair<Worker> workers_;
  int trials_ = 0;
  bool was_right_ = true;
};

}  // namespace pipediff
