// pipediff-worker: serves the driver's requests on descriptor 3. There is one build of it for each LLVM.
#include <fmt/core.h>
#include <sys/stat.h>

#include "worker/connection.h"
#include "worker/copies.h"
#include "worker/embedded_bitcode.h"
#include "worker/heap.h"
#include "worker/link.h"
#include "worker/module_reader.h"
#include "worker/options.h"
#include "worker/session.h"
#include "worker/tracer.h"

namespace pipediff {
namespace {

class Server {
 public:
  [[noreturn]] void serve() {
    while (true) {
      IncomingRequest incoming = receive_request();
      attached_ = std::move(incoming.attached);
      if (const std::optional<Reply> reply = answer(incoming.request)) send_reply(*reply);
    }
  }

 private:
  std::optional<Reply> answer(const Request& request) try {
    return std::visit([this](const auto& which) -> std::optional<Reply> { return this->handle(which); }, request);
  } catch (const InputError& error) {
    return Refusal{true, error.what()};
  } catch (const Error& error) {
    return Refusal{false, error.what()};
  }

  std::optional<Forked> handle(const Fork& request) { return make_copy(request, std::move(attached_)); }
  static Configured handle(const Configure& request) { return configure(request); }
  Loaded handle(const Load& request) {
    // An earlier session is never freed: a process is ended, not tidied.
    session_ = new Session(request);
    return session_->description();
  }
  Reply handle(const Run& request) { return session_->run(request); }
  static Refusal handle(const Resume&) { return {false, "the worker was resumed without having paused"}; }
  Listings handle(const List& request) { return session_->list(request); }
  static Linked handle(const Link& request) { return link_modules(request); }
  static Extracted handle(const Extract& request) { return extract_bitcode(request); }
  Listings handle(const DeriveSamples& request) { return session_->derive_samples(request); }
  Histories handle(const Recall&) { return session_->tracer().histories(); }
  Snapshot handle(const SnapshotKey& key) { return session_->tracer().snapshot(key); }

  Descriptor attached_;
  Session* session_ = nullptr;
};

}  // namespace
}  // namespace pipediff

int main() {
  using namespace pipediff;
  if (struct stat socket{}; fstat(worker_socket, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
    fmt::print(stderr, "pipediff-worker is started by pipediff; run that instead\n");
    return 2;
  }
  die_with_driver();
  note_heap_start();
  initialise_llvm();
  Server().serve();
}
