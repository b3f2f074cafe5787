#include "report/perfetto.h"

#include <algorithm>

#include "model/json.h"

namespace pipediff {

void write_perfetto_trace(const std::vector<Timeline>& timelines, const Sink& sink) {
  sink("{\"traceEvents\": [");
  const char* separator = "\n";
  const auto add = [&](const Json& event) { sink(std::exchange(separator, ",\n") + json_text(event, -1)); };
  int process = 0;
  for (const Timeline& timeline : timelines) {
    add({{"ph", "M"},
         {"pid", ++process},
         {"name", "process_name"},
         {"args", {{"name", timeline.module + ": " + timeline.comparison}}}});
    Pair<std::vector<Span>> sides = timeline.spans();
    for (const bool is_baseline : {true, false}) {
      const int thread = static_cast<int>(timelines.size()) + 2 * process + (is_baseline ? 0 : 1);
      add({{"ph", "M"},
           {"pid", process},
           {"tid", thread},
           {"name", "thread_name"},
           {"args", {{"name", is_baseline ? "baseline" : "candidate"}}}});
      std::vector<Span>& spans = is_baseline ? sides.baseline : sides.candidate;
      std::ranges::stable_sort(spans, {}, [](const Span& span) { return std::pair(span.start, -span.length); });
      for (const Span& span : spans)
        add({{"ph", "X"},
             {"pid", process},
             {"tid", thread},
             {"name", span.name},
             {"ts", static_cast<double>(span.start) / 1000},
             {"dur", static_cast<double>(span.length) / 1000},
             {"args", {{"function", span.function}}}});
    }
  }
  sink("\n]}\n");
}

}  // namespace pipediff
