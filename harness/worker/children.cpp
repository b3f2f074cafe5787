#include "worker/children.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "model/error.h"
#include "worker/heap.h"

namespace pipediff {
namespace {

constexpr off_t kept_message_bytes = 8192;

struct Child {
  Whereabouts* whereabouts = nullptr;
  Descriptor messages;
};

std::map<int, Child> children;
Whereabouts unobserved;
Whereabouts* own_whereabouts = &unobserved;

std::string last_messages(const Descriptor& file) {
  const off_t size = lseek(file.get(), 0, SEEK_END);
  std::string text(std::clamp<off_t>(size, 0, kept_message_bytes), '\0');
  const ssize_t count = pread(file.get(), text.data(), text.size(), size - static_cast<off_t>(text.size()));
  text.resize(std::max<ssize_t>(count, 0));
  return text;
}

}  // namespace

Whereabouts& whereabouts() { return *own_whereabouts; }

void die_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
}

std::optional<Forked> fork_child(const Fork& request, Descriptor socket) {
  void* page = mmap(nullptr, sizeof(Whereabouts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  Child child{static_cast<Whereabouts*>(page), Descriptor(memfd_create("messages", MFD_CLOEXEC))};
  const pid_t pid = page != MAP_FAILED && child.messages && socket ? fork() : -1;
  if (pid < 0) throw Error("cannot start another worker process: {}; try a smaller -j", system_message());
  if (pid > 0) {
    children.emplace(pid, std::move(child));
    return Forked{pid};
  }
  die_with_parent();
  children.clear();
  own_whereabouts = child.whereabouts;
  dup2(socket.get(), worker_socket);
  if (!request.keep_stderr) dup2(child.messages.get(), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (request.layout_seed) prepare_heap_for_timing(*request.layout_seed);
  return std::nullopt;
}

Reaped reap_child(int pid) {
  const Child child = std::move(children.at(pid));
  children.erase(pid);
  Reaped reaped;
  TEMP_FAILURE_RETRY(waitpid(pid, &reaped.wait_status, 0));
  reaped.pass = child.whereabouts->pass.name.data();
  reaped.position = child.whereabouts->pass.position.data();
  reaped.function = child.whereabouts->function.data();
  reaped.seconds_before_step = child.whereabouts->seconds_before_step;
  reaped.messages = last_messages(child.messages);
  munmap(child.whereabouts, sizeof(Whereabouts));
  return reaped;
}

}  // namespace pipediff
