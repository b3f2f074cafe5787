#include "run/worker_process.h"

#include <sys/socket.h>

#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <csignal>
#include <ctime>

#include "model/binary.h"
#include "model/channel.h"

namespace pipediff {

WorkerProcess::WorkerProcess(const Command& command) {
  const Descriptor theirs = open_socket();
  pid_ = root_.emplace(command, std::map<int, int>{{worker_socket, theirs.get()}}).pid();
}

WorkerProcess::WorkerProcess(Worker parent, const Fork& request) : parent_(std::move(parent)) {
  pid_ = parent_->call<Forked>(request, open_socket().get()).pid;
}

WorkerProcess::~WorkerProcess() {
  try {
    if (pid_ >= 0) end();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the parent has died, and its copies with it.
  }
}

Descriptor WorkerProcess::open_socket() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot connect to a worker: {}; try a smaller -j", system_message());
  socket_ = Descriptor(ends[0]);
  return Descriptor(ends[1]);
}

void WorkerProcess::send(const Request& request, int attached) { send_message(socket(), encode(request), attached); }

std::optional<Reply> WorkerProcess::receive() {
  const std::optional<Message> message = receive_message(socket());
  if (!message) return std::nullopt;
  return decode<Reply>(message->bytes);
}

Reply WorkerProcess::receive_success() {
  std::optional<Reply> reply = receive();
  if (!reply) {
    const Reaped reaped = pid_ >= 0 ? end() : Reaped();
    const std::string messages = boost::trim_copy(reaped.messages);
    throw Error("{}", messages.empty() ? "the worker ended unexpectedly: " + describe_wait_status(reaped.wait_status)
                                       : messages);
  }
  if (const auto* refusal = std::get_if<Refusal>(&*reply)) throw Error("{}", refusal->message);
  return std::move(*reply);
}

Reaped WorkerProcess::end() {
  const int pid = std::exchange(pid_, -1);
  if (root_) return {.wait_status = root_->end()};
  kill(pid, SIGKILL);
  return parent_->call<Reaped>(Reap{pid});
}

double WorkerProcess::cpu_seconds() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

}  // namespace pipediff
