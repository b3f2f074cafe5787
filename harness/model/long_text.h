#pragma once

#include <functional>
#include <string>

namespace pipediff {

/// Text that grows with the IR, such as a diff. A long run keeps it on disk; see store/spool.h.
class LongText {
 public:
  LongText(const char* text = "") : LongText(std::string(text)) {}
  LongText(std::string text) : fetch_([text = std::move(text)] { return text; }) {}
  explicit LongText(std::function<std::string()> fetch) : fetch_(std::move(fetch)) {}

  std::string str() const { return fetch_(); }

 private:
  std::function<std::string()> fetch_;
};

}  // namespace pipediff
