#include "worker/copies.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <csignal>

#include "model/error.h"
#include "worker/connection.h"
#include "worker/heap.h"

namespace pipediff {
namespace {

Whereabouts unobserved;
Whereabouts* own_whereabouts = &unobserved;

/// The C library has no such call that keeps the stack. With one thread, its fork handlers have nothing to do.
int fork_sibling() {
  constexpr long flags = CLONE_PARENT | SIGCHLD;
#ifdef __s390__
  return static_cast<int>(syscall(SYS_clone, 0L, flags));
#else
  return static_cast<int>(syscall(SYS_clone, flags, 0L));
#endif
}

void publish_whereabouts_in(const Descriptor& file) {
  void* page = mmap(nullptr, sizeof(Whereabouts), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  own_whereabouts = page != MAP_FAILED ? static_cast<Whereabouts*>(page) : &unobserved;
}

}  // namespace

Whereabouts& whereabouts() { return *own_whereabouts; }

void die_with_driver() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
}

std::optional<Forked> make_copy(const Fork& request, Descriptor socket) {
  const int pid = socket ? fork_sibling() : -1;
  if (pid < 0) throw Error("cannot start another worker process: {}; try a smaller -j", system_message());
  if (pid > 0) return Forked{pid};
  die_with_driver();
  dup2(socket.get(), worker_socket);
  publish_whereabouts_in(receive_file());
  if (const Descriptor messages = receive_file(); !request.keep_stderr) dup2(messages.get(), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (request.layout_seed) prepare_heap_for_timing(*request.layout_seed);
  return std::nullopt;
}

}  // namespace pipediff
