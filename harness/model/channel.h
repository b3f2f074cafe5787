// Whole messages over a Unix socket, each with an optional descriptor.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/descriptor.h"

namespace pipediff {

struct Message {
  std::string bytes;
  Descriptor attached;
};

/// Sending to a peer that has gone is no error: the next receive tells.
void send_message(int socket, std::string_view bytes, int attached = -1);

/// Nothing if the peer has gone.
std::optional<Message> receive_message(int socket);

}  // namespace pipediff
