import json
import tomllib
from pathlib import Path

from support import by_name


def function(name):
    return f"int {name}(int x) {{ return x * 2; }}\n"


def database(pipediff, *commands, name="project/build/compile_commands.json"):
    """Each command is a file and what compiles it, in the folder of the database."""
    folder = (pipediff.folder / name).parent
    return pipediff.write(name, json.dumps([
        {"directory": str(folder), "file": file, "command" if isinstance(words, str) else "arguments": words}
        for file, words in commands]))


def listed(pipediff, corpus="corpus"):
    return [line.split("\t")[0] for line in pipediff("corpus", "list", corpus).stdout.splitlines()]


def defined(pipediff, corpus="corpus", *options):
    """For each module, the functions that O2 changes."""
    modules = by_name(pipediff.ab(corpus, "-b", "none", "-c", "O2", *options)["modules"])
    return {name: sorted(each["name"] for each in module["functions"]) for name, module in modules.items()}


def flags_in(manifest):
    return [section.get("flags", []) for section in tomllib.loads(Path(manifest).read_text())["module"]]
