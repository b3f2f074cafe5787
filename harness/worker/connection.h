// This process's end of its socket to the driver.
#pragma once

#include "model/descriptor.h"
#include "model/protocol.h"

namespace pipediff {

struct IncomingRequest {
  Request request;
  Descriptor attached;
};

/// Ends the process when the driver has gone.
IncomingRequest receive_request();

/// A message that is nothing but a descriptor.
Descriptor receive_file();

void send_reply(const Reply& reply);

/// For an answer from deep inside LLVM, which cannot be unwound.
[[noreturn]] void send_last_reply(const Reply& reply);

}  // namespace pipediff
