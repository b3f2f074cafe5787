"""A small corpus, and a way to stop a run in the middle."""
import time

from support import PLUGIN, functions

CHANGES = ("-b", "function(dce)", "-c", "function(instcombine)")


def write_corpus(pipediff, count=7):
    """m0.ll is the largest, and so the first to run. Module mI has the functions fI, fI.1 and so on."""
    for i in range(count):
        pipediff.write(f"in/m{i}.ll", functions(f"f{i}", *(f"f{i}.{j}" for j in range(1, 2 * (count - i)))))
    return "in"


def recording(file, then="no-op-function"):
    """Variants whose candidate writes the name of each function to a file, in every round.

    pipediff would take the file for an input of the pass, but for a colon in its name."""
    return ("-b", f"function(dce) {PLUGIN}", "-c", f"function(record<{file}>,{then},instcombine) {PLUGIN}")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
