#include "report/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

#include "model/error.h"

namespace pipediff {
namespace {

constexpr int gzip_window = MAX_WBITS + 16;
constexpr size_t largest_unpacked = size_t{256} << 20;

std::string pump(z_stream& stream, std::string_view input, int (*step)(z_streamp, int), int (*end)(z_streamp),
                 size_t most = SIZE_MAX) {
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = input.size();
  std::string output;
  std::array<char, 1 << 16> block;
  int status = Z_OK;
  while ((status == Z_OK || status == Z_BUF_ERROR) && stream.avail_out == 0 && output.size() <= most) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = step(&stream, Z_FINISH);
    output.append(block.data(), block.size() - stream.avail_out);
  }
  end(&stream);
  if (output.size() > most) throw Error("it unpacks to more than the limit of {} MiB", most >> 20);
  if (status != Z_STREAM_END) throw Error("gzip: {}", zError(status));
  return output;
}

}  // namespace

std::string gzip(std::string_view bytes) {
  constexpr int level = 4;  // Reports can be large, and higher levels gain little.
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, gzip_window, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  return pump(stream, bytes, deflate, deflateEnd);
}

std::string gunzip(std::string_view packed) {
  z_stream stream{};
  inflateInit2(&stream, gzip_window);
  return pump(stream, packed, inflate, inflateEnd, largest_unpacked);
}

}  // namespace pipediff
