// The driver's handle on one worker process.
#pragma once

#include <memory>
#include <mutex>

#include "model/error.h"
#include "model/protocol.h"
#include "model/whereabouts.h"
#include "run/subprocess.h"

namespace pipediff {

class WorkerProcess;
using Worker = std::shared_ptr<WorkerProcess>;

/// What a process leaves behind.
struct Remains {
  int wait_status = 0;
  Whereabouts whereabouts;
  std::string messages;  ///< The end of what it printed.
};

class WorkerProcess {
 public:
  /// The worker, and every copy made from it, dies with the thread that starts it.
  explicit WorkerProcess(const Command& command);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  Worker fork(const Fork& request = {});

  /// Ends this process before the copy starts. That inherits its memory, where it would have had to copy it.
  Worker fork_and_end(const Fork& request);

  void send(const Request& request, int attached = -1);

  /// Nothing if the process has died.
  std::optional<Reply> receive();

  /// For requests that are not expected to fail: a refusal or a death is an Error.
  template <class Answer>
  Answer call(const Request& request, int attached = -1) {
    const std::scoped_lock lock(calling_);
    send(request, attached);
    return std::get<Answer>(receive_success());
  }

  /// Kills the process if it still lives, and tells how it ended.
  Remains end();

  int socket() const { return socket_.get(); }
  int pid() const { return pid_; }
  double cpu_seconds() const;

 private:
  WorkerProcess(WorkerProcess& original, const Fork& request, bool ends_original);
  Descriptor open_socket();
  Reply receive_success();
  int stop();

  std::shared_ptr<ChildProcess> root_;  ///< Copies are in its process group.
  Descriptor socket_, whereabouts_, messages_;
  int pid_ = -1;
  std::mutex calling_;  ///< Two threads may fork one server, and must not get each other's copy.
};

}  // namespace pipediff
