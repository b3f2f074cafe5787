"""Small programs, and the stock tools' view of what is built from them."""
from support import CASES, run

IMPORT = (CASES / "thinlto-import", "--program")

C_PROGRAM = {
    "main.c": """\
int printf(const char *, ...);
typedef unsigned (*step)(unsigned);
extern step volatile steps[2];
unsigned total(const unsigned *values, int count);

static unsigned values[100];

__attribute__((noinline)) unsigned apply(step f, unsigned x) {
  unsigned y = f(x);
  return y + 1;
}

int main(void) {
  for (int i = 0; i < 20000; i++)
    values[i % 100] += apply(steps[i % 500 == 0], i & 7);
  printf("%u\\n", total(values, 100));
  return 0;
}
""",
    "steps.c": """\
typedef unsigned (*step)(unsigned);

unsigned ways(unsigned n) {
  return n < 2 ? 1 : ways(n - 1) * 3 - ways(n / 2);
}

static unsigned rare(unsigned n) {
  return n * n + 5;
}

step volatile steps[2] = {ways, rare};

unsigned total(const unsigned *values, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] ^ i;
  return sum;
}

unsigned unused(unsigned n) { return rare(n) / 3; }
""",
}

SHAPE = """\
struct Shape {
  virtual ~Shape() {}
  virtual int area(int scale) const = 0;
};
Shape *make(int kind);
"""

CXX_PROGRAM = {
    "main.cpp": SHAPE + """\
extern "C" int printf(const char *, ...);

int main(int argc, char **) {
  Shape *shapes[] = {make(argc), make(argc + 1)};
  int sum = 0;
  for (int i = 0; i < 20000; i++) {
    try {
      sum += shapes[i % 500 == 0]->area(i & 15);
    } catch (int thrown) {
      sum -= thrown;
    }
  }
  for (Shape *shape : shapes) delete shape;
  printf("%d\\n", sum);
}
""",
    "shapes.cpp": SHAPE + """\
struct Square : Shape {
  int side = 3;
  int area(int scale) const override {
    return side * side * scale;
  }
};

namespace {
struct Line : Shape {
  int area(int scale) const override {
    if (scale == 4) throw scale;
    return 0;
  }
};
}

Shape *make(int kind) {
  if (kind == 1) return new Square;
  return new Line;
}
""",
}

TABLE_OF_STRINGS = {"main.c": """int puts(const char *);
static const char *name(int n) {
  switch (n) { case 1: return "one"; case 2: return "two"; case 3: return "three"; case 4: return "four"; }
  return "many";
}
int main(int count, char **words) { return puts(name(count)) < 0; }
"""}


def write_program(pipediff, files):
    """The arguments that name these files, once written, as one program."""
    for name, text in files.items():
        pipediff.write(name, text)
    return (*files, "--program")


def section(executable, name):
    run("llvm-objcopy-22", f"--dump-section={name}=section.bin", executable, "/dev/null")
    with open("section.bin", "rb") as dump:
        return dump.read()


def train_with_clang(driver, sources, *flags):
    """An instrumentation profile of one run."""
    run(driver, "-O2", "-fprofile-generate", "-fuse-ld=lld", *flags, *sources, "-o", "instrumented")
    run("env", "LLVM_PROFILE_FILE=run.profraw", "./instrumented")
    run("llvm-profdata-22", "merge", "run.profraw", "-o", "run.profdata")
    return "run.profdata"
