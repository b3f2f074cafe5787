#include "worker/connection.h"

#include "model/binary.h"
#include "model/channel.h"

namespace pipediff {
namespace {

Message receive() {
  std::optional<Message> message = receive_message(worker_socket);
  if (!message) _exit(0);
  return std::move(*message);
}

}  // namespace

IncomingRequest receive_request() {
  Message message = receive();
  return {decode<Request>(message.bytes), std::move(message.attached)};
}

Descriptor receive_file() { return receive().attached; }

void send_reply(const Reply& reply) { send_message(worker_socket, encode(reply)); }

void send_last_reply(const Reply& reply) {
  send_reply(reply);
  _exit(0);
}

}  // namespace pipediff
