"""The viewer's latencies at 1280×800, on a virtual screen with software GL."""

import random
import statistics
import time
from collections.abc import Iterator

from .desktop import Viewer, virtual_screen
from .harness import duration, print_table

ANY_PICTURE = ("coarse", "sharp", "smooth")


def rows(dice: random.Random) -> Iterator[list[str]]:
    with virtual_screen() as screen:
        with Viewer(screen) as warm_up:  # fills the disk cache and the driver's cache of shaders
            warm_up.wait("picture", "sharp")
        with Viewer(screen) as viewer:
            first = viewer.wait("picture", ANY_PICTURE).time
            yield ["launch to the first picture", duration(first - viewer.launched)]
            yield ["launch to a sharp map", duration(viewer.wait("picture", "sharp").time - viewer.launched)]
            yield ["launch to an antialiased map", duration(viewer.wait("picture", "smooth").time - viewer.launched)]

            time.sleep(0.5)
            before = viewer.cpu_seconds()
            time.sleep(3)
            yield ["processor time, paused and idle", f"{100 * (viewer.cpu_seconds() - before) / 3:.1f} %"]

            _, _, width, height = viewer.box("map")
            viewer.xdotool(
                *viewer.point_at(dice.randint(width * 3 // 4, width - 40), dice.randrange(height // 4, height // 2)),
                "click",
                1,
            )
            delays = []
            for _ in range(16):
                since = viewer.xdotool("click", "--delay", 0, 4)
                delays.append(
                    viewer.wait("picture", ANY_PICTURE, viewer.wait("view", after=since).time - 1e-3).time - since
                )
                time.sleep(0.5)
            yield [
                "a zoom to its coarse picture: median, longest",
                f"{duration(statistics.median(delays))}, {duration(max(delays))}",
            ]

            frames = [float(event.state) for event in viewer.refresh() if event.topic == "frame" and event.time > first]
            yield [
                f"{len(frames)} frames while computing and playing: median, longest",
                f"{duration(statistics.median(frames))}, {duration(max(frames))}",
            ]


def measure(dice: random.Random) -> None:
    print_table("Viewer", ["What", "Time"], rows(dice))
