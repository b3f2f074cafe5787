// A little of everything that the optimiser works on. `pipediff doctor` times it, and under Valgrind a worker
// compiles it once to warm up.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};

struct Circle : Shape {
  explicit Circle(double radius) : radius(radius) {}
  double area() const override { return M_PI * std::pow(radius, 2); }
  double radius;
};

double total_area(const std::vector<double>& radii) {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (const double radius : radii) {
    if (radius < 0) throw std::invalid_argument("radius " + std::to_string(radius));
    shapes.push_back(std::make_unique<Circle>(radius));
  }
  double total = 0;
  for (const auto& shape : shapes) total += shape->area();
  return total;
}

std::vector<std::string> commonest_words(const std::string& text) {
  std::map<std::string, int> counts;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(' ', start), text.size());
    ++counts[text.substr(start, end - start)];
  }
  std::vector<std::string> words;
  for (const auto& entry : counts)
    if (entry.second > 1) words.push_back(entry.first);
  return words;
}

void sort_descending(std::vector<int>& numbers) { std::sort(numbers.rbegin(), numbers.rend()); }

void multiply(const float* left, const float* right, float* product, int size) {
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) product[row * size + column] = 0;
    for (int inner = 0; inner < size; ++inner)
      for (int column = 0; column < size; ++column)
        product[row * size + column] += left[row * size + inner] * right[inner * size + column];
  }
}

int blend(uint8_t* target, const uint8_t* source, int pixels, int alpha, bool clamp) {
  int brightness = 0;
  for (int i = 0; i < 3 * pixels; ++i) {
    const int mixed = (target[i] * (256 - alpha) + source[i] * alpha) >> 8;
    target[i] = clamp ? std::min(std::max(mixed, 16), 235) : mixed;
    brightness += mixed;
  }
  return brightness / (pixels | 1);
}

void butterfly(double* __restrict out, const double* in) {
  for (int i = 0; i < 4; ++i) {
    out[i] = in[i] + in[7 - i] * 0.5;
    out[4 + i] = in[i] - in[7 - i] / 3;
  }
}

uint64_t checksum(const char* bytes, size_t size) {
  static const uint64_t primes[] = {2654435761U, 2246822519U, 3266489917U, 668265263U};
  uint64_t lanes[4] = {};
  for (; size >= 32; size -= 32, bytes += 32) {
    for (int i = 0; i < 4; ++i) {
      uint64_t word = 0;
      std::memcpy(&word, bytes + 8 * i, sizeof word);
      lanes[i] += word * primes[i];
      lanes[i] = lanes[i] << 31 | lanes[i] >> 33;
    }
  }
  while (size-- > 0) lanes[size % 4] ^= static_cast<uint8_t>(bytes[size]);
  return lanes[0] + lanes[1] - (lanes[2] ^ lanes[3]);
}

static int precedence(char symbol) {
  switch (symbol) {
    case '+':
    case '-': return 1;
    case '*':
    case '/':
    case '%': return 2;
    default: return 0;
  }
}

long evaluate(const char*& text, int least) {
  long value = 0;
  while (*text >= '0' && *text <= '9') value = 10 * value + (*text++ - '0');
  while (precedence(*text) > least) {
    const char symbol = *text++;
    const long operand = evaluate(text, precedence(symbol));
    switch (symbol) {
      case '+': value += operand; break;
      case '-': value -= operand; break;
      case '*': value *= operand; break;
      case '/': value = operand != 0 ? value / operand : 0; break;
      default: value = operand != 0 ? value % operand : 0;
    }
  }
  return value;
}
