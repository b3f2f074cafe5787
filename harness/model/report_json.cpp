#include "model/report_json.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/interprocess/streams/bufferstream.hpp>

#include "model/json.h"

namespace pipediff {
namespace {

constexpr size_t deepest_nesting = 100;

// A count leaves room for its sums and differences.
template <class T>
constexpr double largest = sizeof(T) < sizeof(int64_t) ? 0x1p30 : 0x1p44;

template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
concept Dictionary = std::same_as<T, std::map<std::string, typename T::mapped_type>>;

/// `new_line` ends a line and indents the next.
template <class T>
void write(const T& value, const std::string& new_line, const Sink& sink) {
  if constexpr (Record<T> || List<T>) {
    const std::string inner = new_line + ' ';
    bool empty = true;
    const auto add = [&](const std::string& name, const auto& item) {
      sink((std::exchange(empty, false) ? "" : ",") + inner + (name.empty() ? "" : '"' + name + "\": "));
      write(item, inner, sink);
    };
    sink(List<T> ? "[" : "{");
    if constexpr (List<T>) {
      for (const auto& item : value) add("", item);
    } else {
      for_each_field(value, [&]<class Field>(const std::string& name, const Field& field) {
        if constexpr (!Optional<Field>)
          add(name, field);
        else if (field)
          add(name, *field);
      });
    }
    sink((empty ? "" : new_line) + (List<T> ? "]" : "}"));
  } else if constexpr (Dictionary<T>) {
    sink(boost::replace_all_copy(json_text(value), "\n", new_line));
  } else {
    sink(json_text(value));
  }
}

/// Where a value goes. It has the one function that suits its type.
struct Target {
  std::function<void(const Json&)> set;
  std::function<Target(const std::string&)> member;
  std::function<Target()> element;
};

Target nowhere() {
  return {[](const Json&) {}, [](const std::string&) { return nowhere(); }, nowhere};
}

/// A missing field keeps its default, so that a file from before the field existed still opens.
class Reader : public nlohmann::json_sax<Json> {
 public:
  explicit Reader(const std::function<LongText(std::string)>& keep) : keep_(keep), next_(target_of(report)) {}

  bool null() override { return set(nullptr); }
  bool boolean(bool value) override { return set(value); }
  bool number_integer(int64_t value) override { return set(value); }
  bool number_unsigned(uint64_t value) override { return set(value); }
  bool number_float(double value, const std::string&) override { return set(value); }
  bool string(std::string& value) override { return set(std::move(value)); }
  bool binary(Json::binary_t&) override { return false; }
  bool start_object(size_t) override { return open(false); }
  bool start_array(size_t) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    has_comparisons |= open_.size() == 1 && name == "comparisons";
    next_ = open_.back().target.member(name);
    last_key_ = name;
    return true;
  }

  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    note(error.what());
    return false;
  }

  Report report{.format = 0};
  bool has_comparisons = false;
  std::string problem;  ///< The first. Reading goes on, since a newer format would explain it.

 private:
  struct Open {
    Target target;
    bool is_list = false;
  };

  template <class T>
  Target target_of(T& place) {
    if constexpr (Optional<T>) {
      return target_of(place.emplace());
    } else if constexpr (Record<T>) {
      return {.member = [this, &place](const std::string& key) {
        std::optional<Target> found;
        for_each_field(place, [&](const std::string& name, auto& field) {
          if (name == key) found = target_of(field);
        });
        return found ? std::move(*found) : nowhere();
      }};
    } else if constexpr (Dictionary<T>) {
      return {.member = [this, &place](const std::string& key) { return target_of(place[key]); }};
    } else if constexpr (List<T>) {
      return {.element = [this, &place] { return target_of(place.emplace_back()); }};
    } else if constexpr (std::same_as<T, LongText>) {
      return {[this, &place](const Json& value) { place = keep_(value.get<std::string>()); }};
    } else if constexpr (NamedEnum<T>) {
      return {[this, &place](const Json& value) {
        const auto name = value.get<std::string>();
        if (const auto named = enum_named<T>(name))
          place = *named;
        else
          note(unknown_name("value", name, enum_names<T>()));
      }};
    } else {
      return {[this, &place](const Json& value) {
        if (std::is_integral_v<T> && value.is_number_float())
          note(fmt::format("'{}' is not a whole number", last_key_));
        else if (std::is_integral_v<T> && value.is_number() && std::abs(value.get<double>()) > largest<T>)
          note(fmt::format("'{}' is too large", last_key_));
        else
          value.get_to(place);
      }};
    }
  }

  void note(std::string what) {
    if (problem.empty()) problem = std::move(what);
  }

  void note_wrong_type() {
    note(last_key_.empty() ? "it is not an object" : fmt::format("'{}' has the wrong type", last_key_));
  }

  Target take() { return !open_.empty() && open_.back().is_list ? open_.back().target.element() : std::move(next_); }

  bool set(const Json& value) {
    try {
      if (const Target target = take(); target.set)
        target.set(value);
      else
        note_wrong_type();
    } catch (const Json::type_error&) {
      note_wrong_type();
    }
    return true;
  }

  bool open(bool is_list) {
    Target target = take();
    if (is_list ? !target.element : !target.member) {
      note_wrong_type();
      target = nowhere();
    }
    open_.push_back({std::move(target), is_list});
    if (open_.size() > deepest_nesting) note(fmt::format("it nests more than {} deep", deepest_nesting));
    return open_.size() <= deepest_nesting;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  const std::function<LongText(std::string)>& keep_;
  Target next_;
  std::vector<Open> open_;
  std::string last_key_;
};

}  // namespace

void write_report_json(const Report& report, const Sink& sink) {
  write(report, "\n", sink);
  sink("\n");
}

Report report_from_json(std::istream& text, std::string_view source, const std::function<LongText(std::string)>& keep) {
  Reader reader(keep);
  Json::sax_parse(text, &reader);
  if (reader.report.format > report_format)
    throw Error("'{}' has report format {}, and this pipediff reads up to {}; upgrade pipediff", source,
                reader.report.format, report_format);
  if (reader.problem.empty() && reader.report.format < 1) reader.problem = "it has no format";
  if (reader.problem.empty() && !reader.has_comparisons) reader.problem = "it has no comparisons";
  if (!reader.problem.empty())
    throw Error("'{}' is not a pipediff report ({}); write one with --json", source, reader.problem);
  return std::move(reader.report);
}

Report report_from_json(std::string_view text, std::string_view source) {
  boost::interprocess::ibufferstream stream(text.data(), text.size());
  return report_from_json(stream, source, [](std::string diff) { return LongText(std::move(diff)); });
}

}  // namespace pipediff
