// llvm-reduce starts its test thousands of times. So the test is a script that only passes the file's name through a
// pipe to this process, whose workers have LLVM loaded already.
#include "run/llvm_reduce.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <climits>

#include "model/error.h"
#include "run/subprocess.h"
#include "store/cache.h"

namespace pipediff {
namespace {

constexpr std::string_view test_script = "echo \"$1\" > questions && read -r answer < answers && exit \"$answer\"\n";

Descriptor open_pipe(const fs::path& path) {
  // Open at both ends, it neither blocks nor ends when a script closes it.
  Descriptor pipe(mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1);
  if (!pipe)
    throw Error("cannot make the pipe '{}': {}; set TMPDIR to another folder", path.string(), system_message());
  return pipe;
}

}  // namespace

std::string run_llvm_reduce(
    const Toolchain& toolchain, const std::string& module, const std::function<bool()>& has_time,
    const std::function<bool(const std::string& trial, const std::string& best)>& is_interesting) {
  const ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  write_file(folder / "input.ll", module, Durability::disposable);
  write_file(folder / "test.sh", test_script, Durability::disposable);
  const Descriptor questions = open_pipe(folder / "questions");
  const Descriptor answers = open_pipe(folder / "answers");
  const Descriptor log(open("/dev/null", O_WRONLY | O_CLOEXEC));
  ChildProcess reducer(
      {{toolchain.tool("llvm-reduce"), "--test=/bin/sh", "--test-arg=test.sh", "-o", "output.ll", "input.ll"},
       folder,
       {{"TMPDIR", folder}}},
      {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}});

  // Its own output is not needed: it goes on from each module that it is told is interesting.
  std::string best = module;
  std::map<std::string, bool> known{{content_digest(module), true}};
  while (has_time() && !reducer.ends_within(0)) {
    pollfd asked{questions.get(), POLLIN};
    std::array<char, PIPE_BUF> line{};
    const ssize_t length = poll(&asked, 1, 10) > 0 ? read(questions.get(), line.data(), line.size()) : 0;
    if (length <= 0) continue;
    std::string trial = read_file(folder / std::string(line.data(), length - 1));
    const auto [verdict, is_new] = known.try_emplace(content_digest(trial));
    if (is_new) verdict->second = is_interesting(trial, best);
    if (verdict->second) best = std::move(trial);
    if (write(answers.get(), verdict->second ? "0\n" : "1\n", 2) != 2)
      throw Error("cannot answer llvm-reduce: {}", system_message());
  }
  return best;
}

}  // namespace pipediff
