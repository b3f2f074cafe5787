/* Draws a picture, takes it through PNG and JPEG, and prints checksums. */
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Buffer {
  unsigned char* bytes;
  int size;
};

static void append(void* target, void* bytes, int size) {
  struct Buffer* buffer = target;
  buffer->bytes = realloc(buffer->bytes, buffer->size + size);
  memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
}

static void decode(const char* format, struct Buffer file) {
  int width = 0, height = 0, channels = 0;
  unsigned char* pixels = stbi_load_from_memory(file.bytes, file.size, &width, &height, &channels, 3);
  unsigned checksum = 0;
  for (int i = 0; i < width * height * 3; ++i) checksum = checksum * 31 + pixels[i];
  printf("%s: %d bytes, %dx%d, %08x\n", format, file.size, width, height, checksum);
  stbi_image_free(pixels);
  free(file.bytes);
}

int main(int argc, char** argv) {
  const int side = argc > 1 ? atoi(argv[1]) : 64;
  unsigned char* pixels = malloc((size_t)side * side * 3);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < 3 * side; ++x) pixels[y * 3 * side + x] = (x * x + y * y) / 97 + (x % 3) * (x ^ y);
  struct Buffer png = {0}, jpeg = {0};
  stbi_write_png_to_func(append, &png, side, side, 3, pixels, 3 * side);
  stbi_write_jpg_to_func(append, &jpeg, side, side, 3, pixels, 85);
  decode("png", png);
  decode("jpeg", jpeg);
  free(pixels);
  return 0;
}
