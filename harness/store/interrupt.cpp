#include "store/interrupt.h"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace pipediff {
namespace {

std::recursive_mutex mutex;
std::list<std::function<void()>> actions;

}  // namespace

void handle_interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup has switched off stays off.
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    mutex.lock();  // For good: no thread may start or report anything from here on.
    for (const auto& action : actions) action();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
    _exit(128 + signal);
  }).detach();
}

std::unique_lock<std::recursive_mutex> defer_interrupts() { return std::unique_lock(mutex); }

Undo::Undo(std::function<void()> action) {
  const auto lock = defer_interrupts();
  entry_ = actions.insert(actions.begin(), std::move(action));
}

Undo::~Undo() {
  const auto lock = defer_interrupts();
  (*entry_)();
  actions.erase(entry_);
}

}  // namespace pipediff
