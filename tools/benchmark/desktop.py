"""Runs pendula-view on a virtual screen, gives it real input, and follows its log. The tests use this too."""

import os
import select
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .harness import BUILD


@contextmanager
def virtual_screen() -> Iterator[dict[str, str]]:
    """Yields an environment whose DISPLAY is a new Xvfb."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2600x1700x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}
        finally:
            server.terminate()


@dataclass
class Event:
    time: float  # on the monotonic clock
    topic: str
    state: str


class Viewer:
    """In the current folder. The window opens at the screen's corner."""

    def __init__(self, environment: dict[str, str], *words: str) -> None:
        self.environment = environment
        self.log = Path("viewer.log").resolve()
        self.log.write_text("")
        self.events: list[Event] = []
        self.read_to = 0
        self.xdotool("mousemove", 2, 2)
        self.launched = time.monotonic()
        command = [str(BUILD / "pendula-view"), "--log", str(self.log), *words]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0, env=environment)

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def xdotool(self, *words: object) -> float:
        """Returns the time just before it began."""
        start = time.monotonic()
        subprocess.run(["xdotool", *map(str, words)], check=True, env=self.environment)
        return start

    def refresh(self) -> list[Event]:
        fresh = self.log.read_bytes()[self.read_to :].rpartition(b"\n")
        self.read_to += len(fresh[0] + fresh[1])
        for line in fresh[0].decode(errors="replace").splitlines():
            moment, topic, state = line.split(" ", 2)
            self.events.append(Event(float(moment), topic, state))
        return self.events

    def state(self, topic: str) -> str:
        return next(event.state for event in reversed(self.refresh()) if event.topic == topic)

    def wait(self, topic: str, start: str | tuple[str, ...] = "", after: float = 0) -> Event:
        """For the first event of a topic, later than `after`, whose state starts so."""
        deadline = time.monotonic() + 40
        while self.process.poll() is None and time.monotonic() < deadline:
            for event in self.refresh():
                if event.time > after and event.topic == topic and event.state.startswith(start):
                    return event
            time.sleep(0.02)
        raise TimeoutError(f"no {topic} {start}; exit status {self.process.poll()}; last {self.events[-5:]}")

    def box(self, name: str) -> list[int]:
        return [int(word) for word in self.state(name).split()]

    def point_at(self, col: int, row: int) -> tuple[str, int, int]:
        """The words that move the pointer to a pixel of the map."""
        left, top, _, _ = self.box("map")
        return "mousemove", left + col, top + row

    def printed_line(self) -> str:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], 40)[0]:
            raise TimeoutError(f"nothing was printed; last {self.refresh()[-5:]}")
        return str(self.process.stdout.readline().decode()).strip()

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
