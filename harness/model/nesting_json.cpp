#include "model/nesting_json.h"

#include <nlohmann/json.hpp>

#include "model/error.h"

namespace pipediff {
namespace {

constexpr size_t deepest = 100;

class NestingCheck final : public nlohmann::json::json_sax_t {
 public:
  bool start_object(size_t) override { return enter(); }
  bool start_array(size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t&) override { return true; }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool parse_error(size_t, const std::string&, const nlohmann::json::exception&) override { return false; }

 private:
  bool enter() {
    if (++depth_ > deepest) throw Error("values may nest at most {} deep", deepest);
    return true;
  }

  bool leave() {
    --depth_;
    return true;
  }

  size_t depth_ = 0;
};

}  // namespace

void check_json_nesting(std::string_view text) {
  NestingCheck check;
  nlohmann::json::sax_parse(text, &check);
}

void check_msgpack_nesting(std::string_view bytes) {
  NestingCheck check;
  nlohmann::json::sax_parse(bytes, &check, nlohmann::json::input_format_t::msgpack);
}

}  // namespace pipediff
