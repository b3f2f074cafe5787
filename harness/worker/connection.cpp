#include "worker/connection.h"

#include "model/binary.h"
#include "model/channel.h"

namespace pipediff {

IncomingRequest receive_request() {
  std::optional<Message> message = receive_message(worker_socket);
  if (!message) _exit(0);
  return {decode<Request>(message->bytes), std::move(message->attached)};
}

void send_reply(const Reply& reply) { send_message(worker_socket, encode(reply)); }

void send_last_reply(const Reply& reply) {
  send_reply(reply);
  _exit(0);
}

}  // namespace pipediff
