#include "run/worker_process.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "model/binary.h"
#include "model/channel.h"

namespace pipediff {
namespace {

constexpr off_t kept_message_bytes = 8192;

[[noreturn]] void refuse_connection() {
  const char* remedy = errno == EMFILE ? "raise `ulimit -Hn`, or try" : "try";
  throw Error("cannot connect to a worker: {}; {} a smaller -j", system_message(), remedy);
}

Descriptor memory_file(const char* name, off_t size) {
  Descriptor file(memfd_create(name, MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), size) != 0) refuse_connection();
  return file;
}

std::string last_messages(const Descriptor& file) {
  const off_t size = lseek(file.get(), 0, SEEK_END);
  std::string text(std::clamp<off_t>(size, 0, kept_message_bytes), '\0');
  const ssize_t count = pread(file.get(), text.data(), text.size(), size - static_cast<off_t>(text.size()));
  text.resize(std::max<ssize_t>(count, 0));
  return boost::trim_copy(text);
}

}  // namespace

WorkerProcess::WorkerProcess(const Command& command) {
  const Descriptor theirs = open_socket();
  root_ = std::make_shared<ChildProcess>(command, std::map<int, int>{{worker_socket, theirs.get()}});
  pid_ = root_->pid();
}

WorkerProcess::WorkerProcess(WorkerProcess& original, const Fork& request, bool ends_original)
    : root_(original.root_),
      whereabouts_(memory_file("whereabouts", sizeof(Whereabouts))),
      messages_(memory_file("messages", 0)) {
  pid_ = original.call<Forked>(request, open_socket().get()).pid;
  if (ends_original) original.stop();
  for (const Descriptor* file : {&whereabouts_, &messages_}) send_message(socket(), "", file->get());
}

WorkerProcess::~WorkerProcess() {
  // A root is ended with its group, by the last process to leave that.
  if (pid_ != root_->pid()) stop();
}

Worker WorkerProcess::fork(const Fork& request) { return Worker(new WorkerProcess(*this, request, false)); }

Worker WorkerProcess::fork_and_end(const Fork& request) { return Worker(new WorkerProcess(*this, request, true)); }

Descriptor WorkerProcess::open_socket() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) refuse_connection();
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
    const Remains remains = end();
    throw Error("{}", remains.messages.empty()
                          ? "the worker ended unexpectedly: " + describe_wait_status(remains.wait_status)
                          : remains.messages);
  }
  if (const auto* refusal = std::get_if<Refusal>(&*reply)) throw Error("{}", refusal->message);
  return std::move(*reply);
}

int WorkerProcess::stop() {
  const int pid = std::exchange(pid_, -1);
  if (pid == root_->pid()) return root_->end();
  int wait_status = 0;
  if (pid > 0 && kill(pid, SIGKILL) == 0) TEMP_FAILURE_RETRY(waitpid(pid, &wait_status, 0));
  return wait_status;
}

Remains WorkerProcess::end() {
  Remains remains{.wait_status = stop(), .messages = last_messages(messages_)};
  if (pread(whereabouts_.get(), &remains.whereabouts, sizeof(Whereabouts), 0) < 0) remains.whereabouts = {};
  return remains;
}

double WorkerProcess::cpu_seconds() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

}  // namespace pipediff
