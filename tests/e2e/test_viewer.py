"""The real window, on a virtual screen, under real input."""

import os
import random
import shlex
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from benchmark.desktop import Viewer, virtual_screen
from conftest import BUILD, run, same_picture, summary
from PIL import Image, ImageGrab

IS_LEFT_OUT = "PENDULA_VIEWER:STRING=OFF" in (BUILD / "CMakeCache.txt").read_text()
pytestmark = pytest.mark.skipif(IS_LEFT_OUT, reason="built with -DPENDULA_VIEWER=OFF")
QUICK = ["--t-max", "6", "--window", "1100x600"]


@pytest.fixture(scope="module")
def screen():
    with virtual_screen() as environment:
        yield environment


def setting(view, name):
    return view.split(f"--{name} ")[1].split()[0]


def value_of(command):
    words = shlex.split(command)
    assert words[:2] == ["pendula", "trace"]
    return summary(*words[1:])["value"]


def test_a_lecture(screen):
    with Viewer(screen, *QUICK) as viewer:
        viewer.wait("picture", "smooth")
        _, _, width, height = viewer.box("map")
        home = viewer.state("view")

        since = viewer.xdotool(*viewer.point_at(width * 7 // 8, height // 3), "click", 4, "click", 4, "click", 4)
        viewer.wait("picture", "smooth", since)
        zoomed = viewer.state("view")
        assert float(setting(zoomed, "span")) == pytest.approx(float(setting(home, "span")) / 1.3**3, rel=0.01)

        since = viewer.xdotool(*viewer.point_at(100, 100), "mousedown", 1, *viewer.point_at(70, 120), "mouseup", 1)
        viewer.wait("picture", "smooth", since)
        panned = viewer.state("view")
        moved = np.subtract(*([float(x) for x in setting(view, "center").split(",")] for view in (panned, zoomed)))
        assert moved / (float(setting(zoomed, "span")) / width) == pytest.approx([30, 20], abs=1e-9)

        since = viewer.xdotool(*viewer.point_at(width * 7 // 8, 90), "click", 1)
        command = viewer.printed_line()
        assert command.endswith(f"--pixel {width * 7 // 8},90")
        flip = float(viewer.wait("value", tuple("0123456789"), since).state)
        assert value_of(command) == flip

        running = viewer.wait("clock", "playing 0.", since)
        later = viewer.wait("clock", "playing 1.", since)
        assert float(later.state.split()[1]) - float(running.state.split()[1]) == pytest.approx(
            later.time - running.time, abs=0.3
        )
        assert viewer.wait("clock", "paused", viewer.xdotool("key", "space")).state != "paused 0.0000"
        viewer.wait("clock", "paused 0.0000", viewer.xdotool("key", "r"))
        step = summary(command.removeprefix("pendula "), "-o", "pixel.csv")["dt"]  # the pixel's own
        viewer.wait("clock", f"paused {step:.4f}", viewer.xdotool("key", "Right"))

        left, top, _, _ = viewer.box("map")
        on_screen = np.asarray(ImageGrab.grab((left, top, left + width, top + height), xdisplay=screen["DISPLAY"]))
        viewer.xdotool("key", "ctrl+s", "key", "ctrl+s", "key", "ctrl+t", "key", "ctrl+c")
        saved, second, table = (viewer.printed_line() for _ in range(3))
        assert saved != second and np.genfromtxt(table, delimiter=",", names=True)["t_s"][-1] == 6
        differs = (np.asarray(Image.open(saved)) != on_screen).any(axis=2)
        differs[78:103, width * 7 // 8 - 12 : width * 7 // 8 + 13] = False  # the marker
        assert not differs.any()

        viewer.wait("notice", "Copied")
        copied = subprocess.check_output(["xclip", "-o", "-selection", "clipboard"], env=screen, text=True, timeout=30)
        run(*shlex.split(copied)[1:], "-o", "copied.png")
        assert np.array_equal(Image.open("copied.png"), Image.open(saved))

        selected = viewer.state("selected")
        assert viewer.wait("view", after=viewer.xdotool("key", "alt+Left")).state == zoomed
        viewer.xdotool("key", "ctrl+q")
        assert viewer.process.wait(30) == 0

    run("map lyapunov --size 16 --t-max 1 -o other.png")
    with Viewer(screen, saved, "other.png", *QUICK[2:]) as viewer:
        assert float(viewer.wait("value", tuple("0123456789")).state) == flip
        assert (viewer.state("view"), viewer.state("selected")) == (panned, selected)
        viewer.wait("view", "lyapunov", viewer.xdotool("key", "Next"))
        assert viewer.wait("view", "flip", viewer.xdotool("key", "Prior")).state == panned


def test_box_zoom_bobs_export_and_section(screen):
    with Viewer(screen, *QUICK) as viewer:
        viewer.wait("picture", "smooth")
        span = float(setting(viewer.state("view"), "span")) / viewer.box("map")[2]
        since = viewer.xdotool(*viewer.point_at(200, 50), "mousedown", 3, *viewer.point_at(260, 80), "mouseup", 3)
        assert float(setting(viewer.wait("view", after=since).state, "span")) == pytest.approx(60 * span, rel=0.01)

        # The inner bob starts at 120°; drag it level with the pivot, on the left.
        left, top, width, height = viewer.box("stage")
        x, y, arm = left + width // 2, top + height // 2, min(width, height) / 4.5
        drag = ["mousemove", round(x + arm * 0.866), round(y - arm / 2), "mousedown", 1, "mousemove", x - 60, y]
        selected = viewer.wait("selected", "-", viewer.xdotool(*drag, "sleep", 0.2, "mouseup", 1)).state
        assert [float(word) for word in selected.split(",")] == pytest.approx([-90, -10], abs=1)

        viewer.xdotool("key", "ctrl+e", "sleep", 0.5, "type", "50x40")
        viewer.xdotool("key", "Return")
        assert Image.open(viewer.printed_line()).size == (50, 40)

        viewer.wait("section", "shown", viewer.xdotool("key", "s"))
        viewer.xdotool(*viewer.point_at(220, 200), "click", 1)
        assert "--omega1" in viewer.printed_line()


def test_a_section_is_saved_exported_and_reopened(screen):
    with Viewer(screen, *QUICK) as viewer:
        viewer.wait("picture", "smooth")
        viewer.wait("section", "shown", viewer.xdotool("key", "s"))
        orbit = viewer.wait("orbit", after=viewer.xdotool(*viewer.point_at(220, 200), "click", 1)).state
        viewer.printed_line()
        viewer.xdotool("key", "ctrl+s")
        saved = viewer.printed_line()
        viewer.xdotool("key", "ctrl+e", "sleep", 0.5, "type", "800")
        viewer.xdotool("key", "Return")
        assert Image.open(viewer.printed_line()).size == (800, 700)

    run("section --from", saved, "-o", "again.png")
    assert same_picture(saved, "again.png")
    run("map lyapunov --size 16 --t-max 1 -o other.png")
    with Viewer(screen, saved, "other.png", *QUICK[2:]) as viewer:
        viewer.wait("section", "shown")
        assert viewer.state("orbit") == orbit and setting(viewer.state("view"), "t-max") == "6"
        since = viewer.xdotool("key", "Next")
        viewer.wait("section", "none", since)
        viewer.wait("picture", "sharp", since)


def test_plots_can_be_shown_without_the_panels(screen):
    with Viewer(screen, *QUICK) as viewer:
        viewer.wait("picture", "smooth")
        alone = viewer.wait("stage", after=viewer.xdotool("key", "Tab")).state
        with_plots = viewer.wait("stage", after=viewer.xdotool("key", "p")).state
        assert int(with_plots.split()[3]) < 0.7 * int(alone.split()[3])


def test_quitting_during_a_save_keeps_the_window_alive_until_it_is_written(screen):
    with Viewer(screen, *"lyapunov --t-max 8 --backend cpu --threads 1 --window 1100x600".split()) as viewer:
        viewer.wait("picture", "coarse")
        viewer.wait("notice", "Closing once", viewer.xdotool("key", "ctrl+s", "key", "ctrl+q"))
        assert Image.open(viewer.printed_line()).size == tuple(viewer.box("map")[2:])
        assert viewer.process.wait(30) == 0


@pytest.mark.parametrize("scale", [1, 1.5, 2])
def test_clicks_land_on_their_pixel_at_any_scale(scale):
    with virtual_screen() as screen:
        subprocess.run(
            ["xrdb", "-nocpp", "-merge"], input=f"Xft.dpi: {96 * scale}\n", text=True, env=screen, check=True
        )
        with Viewer(screen, "--t-max", "0.1", "--window", "900x500") as viewer:
            viewer.wait("picture", "smooth")
            assert viewer.box("map")[0] == round(4.8 * 16 * scale)
            viewer.xdotool(*viewer.point_at(123, 77), "click", 1)
            assert viewer.printed_line().endswith("--pixel 123,77")


def test_clicks_land_on_their_pixel_where_the_window_is_measured_in_points(screen):
    library = os.environ.get("PENDULA_HIDPI", BUILD / "libhidpi.so")
    with Viewer({**screen, "LD_PRELOAD": str(library)}, "--t-max", "0.1", "--window", "900x500") as viewer:
        viewer.wait("picture", "smooth")
        assert "libhidpi" in Path(f"/proc/{viewer.process.pid}/maps").read_text()
        viewer.xdotool(*viewer.point_at(246, 154), "click", 1)
        assert viewer.printed_line().endswith("--pixel 246,154")


def test_a_storm_of_input(screen):
    dice = random.Random(1)
    keys = "space r t n m c s h p Tab F1 F2 Escape Up Down Left Right alt+Left alt+Right plus minus 7 Return".split()

    def storm(viewer):
        words = []
        for _ in range(120):
            place = ["mousemove", dice.randrange(1100), dice.randrange(45, 600)]
            drag = ["mousedown", dice.choice([1, 3]), "mousemove", dice.randrange(1100), dice.randrange(45, 600)]
            words += place + dice.choice(
                [["click", dice.choice([1, 4, 4, 5])], [*drag, "mouseup", 1, "mouseup", 3], ["key", dice.choice(keys)]]
            )
        viewer.xdotool(*words)
        deadline = time.monotonic() + 90
        while time.sleep(0.2) or viewer.state("input") != "none":
            assert time.monotonic() < deadline
        return viewer.megabytes()

    # Left to itself, glibc keeps freed pictures in each thread's arena, which would look like a leak.
    with Viewer({**screen, "MALLOC_MMAP_THRESHOLD_": "131072"}, *QUICK) as viewer:
        viewer.wait("picture", "smooth")
        sizes = [storm(viewer) for _ in range(9)][3:]  # the size takes a step that stays, as late as the fourth
        assert min(sizes[3:]) < max(sizes[:3]) + 30, sizes
        viewer.xdotool("mousemove", 2, 2, *["key", "Escape"] * 4, "key", "ctrl+q")
        assert viewer.process.wait(60) == 0


def test_without_a_display_it_points_to_the_command_line():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run([BUILD / "pendula-view"], capture_output=True, text=True, env=environment)
    assert done.returncode == 1 and "pendula map" in done.stderr
    done = subprocess.run([BUILD / "pendula-view", "--l1", "0"], capture_output=True, text=True, env=environment)
    assert done.returncode == 2 and "--l1 must be positive" in done.stderr
    assert "libGL" not in subprocess.check_output(["ldd", Path(BUILD / "pendula")], text=True)


def test_a_typed_system_opens_and_a_click_replays_its_pixel(screen):
    with Viewer(screen, "--model", "triple", *QUICK) as viewer:
        viewer.wait("picture", "smooth")
        _, _, width, height = viewer.box("map")
        since = viewer.xdotool(*viewer.point_at(width * 15 // 16, height // 8), "click", 1)
        command = viewer.printed_line()
        assert value_of(command) == float(viewer.wait("value", tuple("0123456789"), since).state)
        viewer.wait("clock", "playing 1.", since)
