// Packs a report into the page of html/: its data follows the markup, as blocks of gzipped JSON in base64.
#include "report/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <numeric>

#include "report/gzip.h"
#include "report/html_data.h"
#include "report/movers.h"
#include "report/names.h"
#include "report/terminal.h"
#include "report/text.h"

namespace pipediff {

extern const std::string_view html_page;  // See assets.cmake.

namespace {

constexpr size_t block_bytes = 500'000;

/// The file stays under 25 MB. The limit before compression bounds the time to write it.
struct Room {
  size_t packed = 24'000'000;
  size_t unpacked = 120'000'000;

  Room share(size_t parts) const { return {packed / parts, unpacked / parts}; }
  void spend(const Room& used) {
    packed -= std::min(packed, used.packed);
    unpacked -= std::min(unpacked, used.unpacked);
  }
};

std::string data_block(std::string_view list, size_t first, size_t count, std::string_view json) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string packed = gzip(json);
  return fmt::format("<script type=\"text/plain\" data-list=\"{}\" data-first=\"{}\" data-count=\"{}\">{}</script>\n",
                     list, first, count, std::string(Base64(packed.data()), Base64(packed.data() + packed.size())));
}

/// Appends as many items as fit into `most`, and takes what they need from `room`. Returns their number.
size_t pack(std::string& blocks, size_t comparison, const PageList& list, Room most, Room& room) {
  size_t kept = 0;
  while (kept < list.size) {
    std::string json = "[";
    size_t end = kept;
    while (end < list.size && json.size() < block_bytes) json += list.item(end++) + ",";
    json.back() = ']';
    const std::string block = data_block(fmt::format("{}/{}", comparison, list.name), kept, end - kept, json);
    if (block.size() > most.packed || json.size() > most.unpacked) break;
    most.spend({block.size(), json.size()});
    room.spend({block.size(), json.size()});
    blocks += block;
    kept = end;
  }
  return kept;
}

/// Returns a paragraph on what did not fit, if anything.
std::string pack_comparison(std::string& blocks, size_t index, const Comparison& comparison, Room share, Room& room) {
  PageLists lists = page_lists(comparison);
  const Room before = share;
  const size_t modules = pack(blocks, index, lists.modules, share.share(4), share);
  const size_t functions = lists.details.size = pack(blocks, index, lists.functions, share.share(2), share);
  const size_t details = pack(blocks, index, lists.details, share, share);
  room.spend({before.packed - share.packed, before.unpacked - share.unpacked});

  std::vector<std::string> missing;
  const auto note = [&](std::string_view what, size_t kept, size_t total, std::string_view noun) {
    if (kept < total)
      missing.push_back(fmt::format("{}{} of {}", what, grouped(static_cast<int64_t>(total - kept)),
                                    counted(static_cast<int64_t>(total), noun)));
  };
  note("", modules, lists.modules.size, "module");
  note("", functions, lists.functions.size, "function");
  note("the diffs of ", details, lists.functions.size, "function");
  if (missing.empty()) return "";
  return fmt::format(
      "<p data-left-out=\"{}\">Left out to keep this file small, as they changed least: {}. "
      "The JSON report has them all.</p>\n",
      index, fmt::join(missing, "; "));
}

}  // namespace

std::string html_report(const Report& report) {
  std::string blocks = data_block("summary", 0, 1, page_summary(report));
  // For viewers that run no scripts, such as Jenkins by default.
  std::string plain = "<pre>" + html_text(clipped(plain_text(detailed_report(report, {}), true), 100'000)) + "</pre>\n";
  Room room;
  room.spend({html_page.size() + blocks.size() + plain.size(), 0});

  // Small comparisons first, so that the large ones get the room that they leave.
  std::vector<size_t> order(report.comparisons.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return differing_functions(report.comparisons[index]); });
  for (size_t waiting = order.size(); const size_t index : order)
    plain += pack_comparison(blocks, index, report.comparisons[index], room.share(waiting--), room);
  return fmt::format("{}<div id=\"plain\">{}</div>\n{}</body>\n</html>\n", html_page, plain, blocks);
}

}  // namespace pipediff
