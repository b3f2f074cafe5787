#include "run/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <ranges>

#include "model/error.h"

namespace pipediff {
namespace {

constexpr int watch_milliseconds = 20;

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& additions) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!additions.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  for (const auto& [name, value] : additions) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

int spawn(const Command& command, const std::map<int, int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [theirs, ours] : descriptors) posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  pid_t pid = -1;
  const int problem =
      posix_spawnp(&pid, command.arguments.at(0).c_str(), &actions, &attributes, pointers_to(command.arguments).data(),
                   pointers_to(environment_with(command.environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0)
    throw Error("cannot start '{}': {}; install it, or check its path", command.arguments[0], std::strerror(problem));
  return pid;
}

double seconds_of(timeval time) { return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec); }

}  // namespace

ChildProcess::ChildProcess(const Command& command, const std::map<int, int>& descriptors) {
  const auto lock = defer_interrupts();
  pid_ = spawn(command, descriptors);
  handle_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)));
  kill_.emplace([this] {
    kill(-pid_, SIGKILL);
    rusage usage{};
    TEMP_FAILURE_RETRY(wait4(pid_, &wait_status_, 0, &usage));
    cpu_seconds_ = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
  });
  if (!handle_)
    throw Error("cannot watch '{}': {}; pipediff needs Linux 5.3 or newer", command.arguments[0], system_message());
}

bool ChildProcess::ends_within(int milliseconds) const {
  pollfd ended{handle_.get(), POLLIN};
  return TEMP_FAILURE_RETRY(poll(&ended, 1, milliseconds)) > 0;
}

int ChildProcess::end() {
  kill_.reset();
  return wait_status_;
}

std::string Completed::ending() const {
  switch (stop) {
    case Stop::out_of_time: return "out of time";
    case Stop::out_of_memory: return "out of memory";
    case Stop::by_itself: break;
  }
  return describe_wait_status(wait_status);
}

Completed run_command(const Command& command, std::optional<Limits> limits) {
  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  ChildProcess child(command, {{STDOUT_FILENO, output.get()}, {STDERR_FILENO, errors.get()}});
  Completed completed;
  const auto printed = [](const Descriptor& file) { return lseek(file.get(), 0, SEEK_CUR); };
  // Counted in waits, so that time spent suspended does not count.
  for (int64_t waits = 1;
       completed.stop == Completed::Stop::by_itself && !child.ends_within(limits ? watch_milliseconds : -1); ++waits) {
    if (static_cast<double>(waits) * watch_milliseconds > 1000 * limits->seconds)
      completed.stop = Completed::Stop::out_of_time;
    if (resident_bytes(child.pid()) > limits->bytes ||
        printed(output) + printed(errors) > std::min(limits->bytes, largest_file / 4))
      completed.stop = Completed::Stop::out_of_memory;
  }
  completed.wait_status = child.end();
  completed.cpu_seconds = child.cpu_seconds();
  const auto content = [&](const Descriptor& file) {
    lseek(file.get(), 0, SEEK_SET);
    return read_all(file, "the output of " + command.arguments[0]);
  };
  completed.output = content(output);
  completed.errors = content(errors);
  return completed;
}

std::string describe_wait_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? strsignal(WTERMSIG(wait_status))
                                  : fmt::format("exit status {}", WEXITSTATUS(wait_status));
}

int64_t resident_bytes(int pid) {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

std::optional<fs::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (const auto folder : std::views::split(std::string_view(path != nullptr ? path : ""), ':'))
    if (fs::path file = fs::path(folder.begin(), folder.end()) / name; access(file.c_str(), X_OK) == 0) return file;
  return std::nullopt;
}

}  // namespace pipediff
