"""Ordinary input is read as it was meant, and every option takes effect or is refused."""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PENDULA, recipe_in, refusal, run, summary, table
from PIL import Image

# Each command at a small size, and the files that it writes.
COMMANDS = {
    "map": "--size 12 --t-max 3 -o out.png",
    "run": "--starts in.csv --t-max 30",
    "paint": "in.zarr -o out.png",
    "movie": "--to in.png --size 12 --seconds 1 --fps 3 -o out.png",
    "trace": "--theta1 150 --t-max 2 -o out.csv",
    "animate": "--theta1 150 --t-max 8 --size 96 --fps 0.5 -o out.png",
    "spectrum": "--theta1 150 --t-max 2",
    "section": "--energy 12 --orbits 2 --t-max 3 -o out.csv",
    "fraction": "--energy 14 --starts 64 --t-max 300",
    "compare": "--t-max 0.1 -o out.png",
}

# A value for each option that is not its default. A new option fails the test until it has one.
VALUES = """
    model=compound m1=2 m2=2 l1=2 l2=2 g=5 damping=0.5 stiffness=3 com1=0.3 com2=0.3 inertia1=0.2 inertia2=0.2
    friction1=0.3 friction2=0.3 set=m2=2 event=other invariant=other
    theta1=100 theta2=100 omega1=2 omega2=2 phi1=20 phi2=20 phidot1=1 phidot2=1
    measure=lyapunov flip=inner tangent=omega2 transient=1 perturb=1 threshold=50
    axes=theta2,omega1 center=100,50 span=50 size=20 t-max=4 dt=0.02 precision=f64|f32
    channel=omega1 palette=magma range=1,2 samples=3 figure dpi=300 twin=theta2 fan=3 offset=9 trail=0.1 small-angle
    from=in.png to=other.png preset=twins dry-run check json crop=1,1,4,4 seconds=2 fps=2 keys=keys speed=0.5 light
    every=0.5 pixel=1,1 method=euler tolerance=1e-3 width=700 energy=9 orbits=3 starts=9 seed=2 sweep=l2=1,2
"""
VALUE_OF = {
    name: [f"--{name}{sign}{value}" for value in values.split("|")]
    for name, sign, values in (word.partition("=") for word in VALUES.split())
}
SPEED_ONLY = {"backend", "devices", "threads", "simd", "shortcuts"}


def contents(path):
    """Without a picture's recipe, which would show even an option that does nothing."""
    if path.suffix != ".png":
        return path.read_bytes()
    return Image.open(path).tobytes(), Image.open(path).info.get("dpi")


def outcome(command, *words):
    for old in Path().glob("out*"):
        old.unlink()
    done = subprocess.run([PENDULA, command, *words], capture_output=True, text=True, timeout=120)
    assert done.returncode in (0, 2), done.stderr
    files = {path.name: contents(path) for path in Path().glob("out*")}
    summary_without_times = re.sub(r" in [\d.]+ s", "", done.stderr)
    printed = "" if command == "compare" else done.stdout  # which has times too
    return done.returncode, files, printed, summary_without_times, Path("keys").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_takes_effect_or_is_refused(command):
    run("map --size 8 --center 110,40 --span 60 --m2 1.5 --t-max 60 -o in.png -o in.zarr")
    run("map --from in.png --span 30 -o other.png")
    Path("in.csv").write_text("theta1\n120\n170\n")
    usual = COMMANDS[command].split()
    plain = outcome(command, *usual)
    assert plain[0] == 0 and outcome(command, *usual) == plain

    ignored = []
    for name in set(re.findall(r"^  --([a-z\d-]+)", run(command, "--help").stdout, re.MULTILINE)) - SPEED_ONLY:
        at = usual.index("--" + name) if "--" + name in usual else len(usual)
        if all(outcome(command, *usual[:at], *usual[at + 2 :], word) == plain for word in VALUE_OF[name]):
            ignored.append(name)
    assert not ignored


@pytest.mark.parametrize(
    "words",
    [
        "map --size 8 --palette magma -o a.npy",
        "trace --theta1 9 --method dopri5 --dt 0.1",
        "trace --theta1 9 --method rk4 --measure lyapunov",
        "trace --theta1 9 --every 1 -o a.png",
        "map --model compound --com2 0.3 --inertia2 0.1 --axes l2,theta1",
        "fraction --energy 1 --sweep m2=1,2 --m2 3",
    ],
)
def test_an_option_that_another_makes_idle_is_refused(words):
    assert "has no effect" in refusal(words)


@pytest.mark.parametrize(
    "command, seconds", [("trace", 10), ("spectrum", 500), ("animate --size 16 --fps 1 -o f.png", 10)]
)
def test_a_map_without_a_pixel_gives_its_centre_for_the_usual_time(command, seconds):
    run("map --size 4 --center 100,52 --span 20 --t-max 77 -o a.png")
    run("map --size 4 --t-max 77 -o whole.png")
    told = run(command, "--from", "a.png").stderr
    assert "from theta1 100°, theta2 52°" in told and re.search(rf" {seconds} (s|frames) ", told.replace(",", " "))
    assert "theta1 103.539°" in run(command, "--preset", "abyss").stderr
    assert "hangs at rest" in refusal(command, "--from", "whole.png")


def test_a_start_that_is_given_wins_and_none_at_all_is_no_pendulum_at_rest():
    Path("r.toml").write_text("theta1 = 30\nt_max = 3")
    assert "trace 3 s from theta1 30°, theta2 0°" in run("trace --from r.toml").stderr
    assert "from theta1 120°, theta2 -10°" in run("trace").stderr
    assert "hangs at rest" in refusal("spectrum")
    assert summary("spectrum --theta1 0 --damping 1")["exponents"] == pytest.approx([-0.5] * 4, abs=0.01)


def test_a_deep_zooms_centre_is_followed_as_precisely_as_its_pixel():
    pixel = summary("trace --preset abyss --size 1 --pixel 0,0")["value"]
    assert summary("trace --preset abyss --t-max 205")["value"] == pytest.approx(pixel, rel=1e-3)


def test_a_start_carries_over_to_another_model():
    run("trace --theta1 100 --theta2 33 --omega1 2 --t-max 1 -o t.png")
    assert "from theta1 100°, omega1 2," in run("trace --from t.png --model single").stderr


def test_a_spherical_tangent_leaves_the_plane():
    words = "map lyapunov --model spherical --center -37.5,82.5 --size 1 --t-max 300 -o a.npy"
    run(words)
    spectrum = summary("spectrum --model spherical --theta1 -37.5 --theta2 82.5 --t-max 300")
    assert np.load("a.npy")[0, 0] == pytest.approx(spectrum["exponents"][0], abs=0.05)
    run(words, "--tangent", "theta1")
    assert np.load("a.npy")[0, 0] < 0.05
    assert "not a start value" in refusal("map lyapunov --tangent phi1")


def test_an_outer_arm_that_is_described_in_full_gets_a_length_that_fits():
    words = "trace --model compound --l1 0.17 --com2 0.117 --inertia2 0.00127 --theta1 0 --t-max 0.1 -o t.csv"
    run(words)
    assert table("t.csv")["y2_m"][0] == pytest.approx(-0.17 - 0.234)
    run(words, "--l2", 0.3)
    assert table("t.csv")["y2_m"][0] == pytest.approx(-0.47)


@pytest.mark.parametrize(
    "axis, model",
    [("damping:log", "point"), ("g:log", "point"), ("stiffness:log", "spring")]
    + [(name + scale, "compound") for name in ("com1", "com2", "inertia1", "inertia2") for scale in ("", ":log")],
)
def test_any_parameter_is_an_axis(axis, model):
    run(f"map lyapunov --model {model} --axes {axis},theta1 --size 3 --center 0.3,120 --span 0.3,30 --t-max 2 -o a.npy")
    value = 0.3 * 10**0.1 if axis.endswith(":log") else 0.4
    start = summary(f"trace --measure lyapunov --model {model} --{axis.split(':')[0]} {value} --theta1 120 --t-max 2")
    assert np.load("a.npy")[1, 2] == pytest.approx(start["value"], rel=1e-3)
    run(f"map lyapunov --model {model} --axes {axis},theta1 --size 3 --t-max 1 --figure -o a.png")


@pytest.mark.parametrize("text, degrees", [("pi/2", 90), ("-3pi/4", -135), ("2*π / 3", 120), ("100/3", 100 / 3)])
def test_an_angle_can_be_a_fraction(text, degrees):
    run("trace --t-max 0.1 -o t.csv -o t.png --theta1", text)
    assert table("t.csv")["theta1_rad"][0] == pytest.approx(np.radians(degrees), rel=1e-15)
    run("trace --from t.png -o again.csv")
    assert Path("again.csv").read_text() == Path("t.csv").read_text()


def test_a_single_row_has_no_width():
    line = "map lyapunov --axes m2:log,theta1 --size 100x1 --t-max 2 --center 1,120 --span"
    run(line, "2,1e-9", "-o", "thin.npy")
    run(line, "2,50", "-o", "thick.npy")
    assert np.array_equal(np.load("thin.npy"), np.load("thick.npy"))
    assert (
        summary("map --size 9x1 --center 113.907073430841,40 --span 1e-12,90 --t-max 5 -o a.npy")["prefix_seconds"] > 0
    )


def test_the_least_span_in_a_refusal_is_one_that_works():
    words = "map lyapunov --axes m2:log,theta1 --size 4 --t-max 0.01 --center 1,120 -o a.npy --span"
    least = re.search(r"along theta1 it must be at least (\S+)", refusal(words, "2,1e-9"))[1]
    run(words, "2," + least)


def test_the_summary_shows_the_window_and_notes_a_decimal_comma():
    told = run("map --size 8 --center 100,52 --span 1,5 -o a.png").stderr
    assert "theta1 100° ± 0.5°, theta2 52° ± 2.5°" in told and "5 times as tall as wide" in told
    assert "not square" not in run("map --size 8 --center 100,52 --span 1.5 -o a.png").stderr


@pytest.mark.parametrize(
    "words, cause, wrong",
    [
        ("fraction --energy 1e-310", "--energy must be above", "stod"),
        ("section --energy 1e-310 -o a.png", "--energy must be", "stod"),
        ("map --size 1e-310", "--size must be", "stod"),
        ("map --drive 1", "unknown option", "did you mean"),
        ("spectrum --backend cpu", "unknown option", "did you mean"),
        ("map --szie 1", "did you mean --size?", "see --help"),
        ("map --m2 1e6", "--m2 1e6", "dt"),
        ("map --omega1 1e9", "start rates", "dt"),
        ("fraction --energy 5 --m2 1e6", "--m2 1e6", "200"),
        ("map --m2 1,5", "not a comma", "did you mean"),
        ("map --model compound --axes com1,inertia1 --center 1,1 --span 2 --inertia2 0", "without inertia", "dt"),
    ],
)
def test_a_message_names_the_real_cause(words, cause, wrong):
    assert cause in (message := refusal(words)) and wrong not in message


@pytest.mark.parametrize(
    "words",
    [
        "map --size 3000 --t-max 0.02 --dt 0.02 -o a.png",
        "map --size 8 --center 103.5412,56.711 --span 1e-2 --t-max 150 -o a.png",
        "paint a.zarr -o a.png",
    ],
)
def test_one_thread_means_one_at_work(words):
    run("map --size 3000 --t-max 0.02 --dt 0.02 -o a.zarr")
    start = time.monotonic()
    process = subprocess.Popen(
        [PENDULA, *words.split(), "--threads", "1", *(["--backend", "cpu"] * words.startswith("map"))]
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and usage.ru_utime + usage.ru_stime < 1.03 * (time.monotonic() - start)


def test_a_palette_that_cannot_show_a_new_measure_gives_way():
    run("map lyapunov --preset heyl --size 4 --t-max 1 -o a.png")
    assert recipe_in("a.png")["palette"] == "lagoon"
