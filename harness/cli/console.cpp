#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "model/error.h"
#include "report/text.h"

namespace pipediff {
namespace {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

}  // namespace

Screen output_screen() {
  Screen screen{.colours = !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || isatty(STDOUT_FILENO) != 0)};
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) screen.width = size.ws_col;
  return screen;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw Error("cannot write to standard output: {}", system_message());
}

void ProgressBar::show(std::string_view stage, double done) {
  constexpr int cells = 30;
  constexpr std::chrono::milliseconds interval(50);
  const auto now = std::chrono::steady_clock::now();
  if ((done > 0 && now - last_shown_ < interval) || isatty(STDERR_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return;
  last_shown_ = now;
  if (!erase_) erase_.emplace([] { std::fputs("\r\x1b[K", stderr); });
  const auto filled = static_cast<int>(done * cells);
  const std::string line =
      fmt::format("[{:#<{}}{:.<{}}] {:3.0f}%  {}", "", filled, "", cells - filled, 100 * done, printable(stage));
  fmt::print(stderr, "\r{}\x1b[K", clipped(line, output_screen().width - 1));
}

}  // namespace pipediff
