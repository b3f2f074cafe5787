// Undoes work in progress when the user interrupts the program.
#pragma once

#include <functional>
#include <list>
#include <mutex>

namespace pipediff {

/// Call before any thread starts. From then on SIGINT, SIGTERM and SIGHUP run every Undo, and end the program.
void handle_interrupts();

/// While this is held, an interrupt waits.
std::unique_lock<std::recursive_mutex> defer_interrupts();

/// Runs its action once: on an interrupt, or when it goes out of scope.
class Undo {
 public:
  explicit Undo(std::function<void()> action);
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace pipediff
