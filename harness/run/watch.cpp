#include "run/watch.h"

#include <poll.h>
#include <sys/wait.h>

#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <csignal>

namespace pipediff {
namespace {

// A look takes the core from the worker. So the next one waits until a limit could have been reached.
constexpr double longest_look_interval = 0.25;
constexpr double fastest_growth_in_bytes_a_second = 16e9;

constexpr size_t longest_message = 2000;

std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

Lost lost(const Watched& watched, const Whereabouts& where, SideFailure failure) {
  failure.details.pass = unless_empty(where.pass.name.data());
  failure.details.position = unless_empty(where.pass.position.data());
  failure.details.function = unless_empty(where.function.data());
  return {std::move(failure), watched.inherited_seconds + where.seconds_before_step};
}

SideFailure out_of_memory(const Limits& limits) {
  return {Status::out_of_memory,
          {.message = fmt::format("needs more than {} MiB; --memory raises the limit", limits.bytes >> 20)}};
}

Lost died(Watched& watched) {
  Remains remains = watched.process->end();
  std::string& messages = remains.messages;
  messages.erase(0, messages.size() - std::min(messages.size(), longest_message));
  const int signal = WIFSIGNALED(remains.wait_status) ? WTERMSIG(remains.wait_status) : 0;
  // Only a process that gave up has said why. Other text may be printed IR.
  const auto says = [&](std::string_view words) {
    return (signal == 0 || signal == SIGABRT) && messages.find(words) != std::string::npos;
  };
  const Status status = signal == SIGKILL || says(": out of memory") || says("std::bad_alloc") ? Status::out_of_memory
                        : says("machine code errors")                                          ? Status::broken
                                                                                               : Status::crash;
  return lost(
      watched, remains.whereabouts,
      {status, {.message = describe_wait_status(remains.wait_status) + (messages.empty() ? "" : ": " + messages)}});
}

std::optional<SideFailure> broken_limit(Watched& watched, const Limits& limits) {
  const auto now = std::chrono::steady_clock::now();
  if (std::chrono::duration<double>(now - watched.last_look).count() < watched.look_interval) return std::nullopt;
  watched.last_look = now;
  const double seconds = watched.process->cpu_seconds();
  // A deadlock uses no CPU time. Idleness is counted in looks, so that a suspended or starved run is not accused.
  const bool idle = std::exchange(watched.seconds_at_last_look, seconds) == seconds;
  watched.idle_seconds = idle ? watched.idle_seconds + watched.look_interval : 0;
  const double seconds_left = limits.seconds - watched.inherited_seconds - seconds;
  if (seconds_left < 0 || watched.idle_seconds > std::max(limits.seconds, 2.0))
    return SideFailure{Status::hang, {.message = "still running at the time limit; --timeout raises it"}};
  const auto bytes_left = static_cast<double>(limits.bytes - resident_bytes(watched.process->pid()));
  if (bytes_left < 0) return out_of_memory(limits);
  watched.look_interval = std::clamp(std::min(seconds_left, bytes_left / fastest_growth_in_bytes_a_second),
                                     shortest_look_interval, longest_look_interval);
  return std::nullopt;
}

std::variant<Reply, Lost> read_answer(Watched& watched, const Limits& limits) {
  std::optional<Reply> reply = watched.process->receive();
  if (!reply) return died(watched);
  if (const auto* refusal = std::get_if<Refusal>(&*reply)) {
    if (!refusal->input_at_fault) throw Error("{}", refusal->message);
    return Lost{{Status::unreadable, {.message = refusal->message}}};
  }
  if (const auto* broken = std::get_if<Broken>(&*reply))
    return Lost{{Status::broken,
                 {.pass = unless_empty(broken->pass),
                  .position = unless_empty(broken->position),
                  .function = unless_empty(broken->function),
                  .message = boost::trim_copy(broken->message.substr(0, longest_message))}}};
  // The peak may have come between two looks.
  if (const auto* done = std::get_if<Finished>(&*reply); done != nullptr && done->costs.peak_bytes > limits.bytes)
    return Lost{out_of_memory(limits)};
  return std::move(*reply);
}

}  // namespace

Answer await_answer(std::span<Watched* const> workers, const Limits& limits) {
  std::vector<pollfd> sockets;
  for (const Watched* watched : workers) sockets.push_back({watched->process->socket(), POLLIN});
  while (true) {
    double wait = longest_look_interval;
    for (Watched* watched : workers) {
      if (auto failure = broken_limit(*watched, limits))
        return {watched, lost(*watched, watched->process->end().whereabouts, std::move(*failure))};
      wait = std::min(wait, watched->look_interval);
    }
    if (poll(sockets.data(), sockets.size(), static_cast<int>(std::ceil(1000 * wait))) <= 0) continue;
    for (size_t i = 0; i < sockets.size(); ++i)
      if (sockets[i].revents != 0) return {workers[i], read_answer(*workers[i], limits)};
  }
}

}  // namespace pipediff
