// The driver's handle on one worker process.
#pragma once

#include <memory>
#include <mutex>

#include "model/error.h"
#include "model/protocol.h"
#include "run/subprocess.h"

namespace pipediff {

class WorkerProcess;
using Worker = std::shared_ptr<WorkerProcess>;

/// A process that has copies must stay idle: it is the one that waits for them.
class WorkerProcess : public std::enable_shared_from_this<WorkerProcess> {
 public:
  /// The worker dies with the thread that starts it.
  explicit WorkerProcess(const Command& command);
  WorkerProcess(Worker parent, const Fork& request);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  Worker fork(const Fork& request = {}) { return std::make_shared<WorkerProcess>(shared_from_this(), request); }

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
  Reaped end();

  int socket() const { return socket_.get(); }
  int pid() const { return pid_; }
  double cpu_seconds() const;

 private:
  Descriptor open_socket();
  Reply receive_success();

  Worker parent_;
  std::optional<ChildProcess> root_;
  Descriptor socket_;
  int pid_ = -1;
  std::mutex calling_;  ///< A copy may be ended by another lane than the one that forked it.
};

}  // namespace pipediff
