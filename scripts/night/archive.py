"""The folder of the nightly job: one folder for each night, which night.json describes."""
import fcntl
import json
import os
import re
import shutil
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Optional

FORMAT = 1
RECORD = "night.json"


class Refusal(Exception):
    """A fault that the user can mend."""


@dataclass
class Night:
    commit: str
    machine: str
    started: str
    commit_date: str
    subject: str = ""
    status: Optional[int] = None  # The job's exit status; None while the night is unfinished.
    headlines: list[str] = field(default_factory=list)
    format: int = FORMAT


def write_whole(path: Path, text: str) -> None:
    """Readers see the old content or the new, never a part."""
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        with temporary.open("w", encoding="utf-8", errors="replace") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def read_night(folder: Path) -> Night:
    path = folder / RECORD
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        if fields["format"] > FORMAT:
            raise Refusal(f"'{path}' has format {fields['format']}, and this script reads up to {FORMAT}; "
                          "upgrade pipediff")
        return Night(**fields)
    except (ValueError, TypeError, KeyError) as error:
        raise Refusal(f"'{path}' is damaged ({error}); remove its folder") from error


def write_night(folder: Path, night: Night) -> None:
    write_whole(folder / RECORD, json.dumps(asdict(night), indent=1) + "\n")


class Archive:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / "nights"
        self.history = root / "history.sqlite"
        self.tracker = root / "tracker"

    def lock(self) -> IO[str]:
        """Raises BlockingIOError if another job has it. The kernel frees it however its holder ends."""
        self.folder.mkdir(parents=True, exist_ok=True)
        file = (self.root / ".lock").open("a")
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return file

    def nights(self) -> dict[Path, Night]:
        """Oldest first."""
        return {record.parent: read_night(record.parent) for record in sorted(self.folder.glob(f"[0-9]*/{RECORD}"))}

    def start(self, night: Night) -> Path:
        name = night.started.replace(":", "") + "-" + re.sub(r"[^A-Za-z0-9.-]", "_", night.commit[:12])
        folder = self.folder / name
        unborn = self.folder / f".new-{name}"
        unborn.mkdir(exist_ok=True)
        write_night(unborn, night)
        unborn.rename(folder)
        return folder

    def now(self) -> str:
        """A second that no night has started in, since names and the history go by it."""
        while True:
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            if not any(self.folder.glob(now.replace(":", "") + "-*")):
                return now
            time.sleep(0.1)

    def point_latest_at(self, folder: Path) -> None:
        link = self.root / ".latest.tmp"
        link.unlink(missing_ok=True)
        link.symlink_to(folder.relative_to(self.root))
        link.replace(self.root / "latest")

    def discard(self, folder: Path) -> None:
        """Takes a night out in one step; `sweep` frees its room."""
        folder.rename(self.folder / f".old-{folder.name}")

    def sweep(self) -> None:
        for leftover in [*self.folder.glob(".old-*"), *self.folder.glob(".new-*")]:
            shutil.rmtree(leftover)
