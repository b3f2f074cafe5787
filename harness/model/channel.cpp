#include "model/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace pipediff {
namespace {

struct alignas(cmsghdr) Control {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

}  // namespace

void send_message(int socket, std::string_view bytes, int attached) {
  uint64_t size = bytes.size();
  // One call, so that a peer on the same core is woken once.
  std::array parts{iovec{&size, sizeof size}, iovec{const_cast<char*>(bytes.data()), bytes.size()}};
  msghdr header{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  Control control;
  if (attached >= 0) {
    header.msg_control = &control;
    header.msg_controllen = sizeof control;
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    *rights = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &attached, sizeof attached);
  }
  ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL)) - static_cast<ssize_t>(sizeof size);
  while (sent >= 0 && static_cast<size_t>(sent) < bytes.size()) {
    bytes.remove_prefix(sent);
    sent = TEMP_FAILURE_RETRY(send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
  }
}

std::optional<Message> receive_message(int socket) {
  uint64_t size = 0;
  iovec part{&size, sizeof size};
  Control control;
  msghdr header{.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_WAITALL | MSG_CMSG_CLOEXEC)) != sizeof size) return std::nullopt;

  Message message;
  if (cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    int attached = -1;
    std::memcpy(&attached, CMSG_DATA(rights), sizeof attached);
    message.attached = Descriptor(attached);
  }
  message.bytes.resize(size);
  for (size_t filled = 0; filled < size;) {
    const ssize_t received = TEMP_FAILURE_RETRY(recv(socket, &message.bytes[filled], size - filled, MSG_WAITALL));
    if (received <= 0) return std::nullopt;
    filled += received;
  }
  return message;
}

}  // namespace pipediff
