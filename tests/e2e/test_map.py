"""pendula map and trace, as a user meets them."""

import json
import os
import platform
import pty
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PENDULA, refusal, run, summary
from PIL import Image

ENDLESS = "map lyapunov --size 2000 --t-max 1000"


def test_a_picture_reproduces_itself():
    run("map flip --size 33x17 --center 100,52 --span 20 --samples 2 --dpi 300 -o a.png -o a.npy -o a.toml")
    for source in ("a.png", "a.toml"):
        run(f"map --from {source} -o b.png -o b.npy")
        assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
        assert Path("a.npy").read_bytes() == Path("b.npy").read_bytes()
    picture = Image.open("a.png")
    assert picture.size == (33, 17)
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.02)
    assert "format = 2" in picture.info["Pendula recipe"]
    assert len(picture.getcolors(1000)) > 100


@pytest.mark.parametrize("precision, dtype", [("f32", "<f4"), ("f64", "<f8")])
def test_arrays_hold_the_maps_precision(precision, dtype):
    fields = summary(f"map flip --size 5x3 --precision {precision} -o a.npy")
    values = np.load("a.npy")
    assert (values.dtype, values.shape, values[1, 2]) == (dtype, (3, 5), np.inf)
    assert fields["precision"] == precision and fields["steps"] > 0 and fields["failed_pixels"] == 0


def test_a_replayed_pixel_flips_at_exactly_its_time():
    run("map flip --size 64 -o a.png -o a.npy")
    values = np.load("a.npy")
    row, col = np.unravel_index(np.where(np.isfinite(values), values, 0).argmax(), values.shape)
    for every in (0.01, 0.37):
        assert summary(f"trace --from a.png --pixel {col},{row} --every {every}")["value"] == values[row, col]


def test_default_names_overwrite_nothing():
    run("map flip --size 4")
    run("map flip --size 4")
    assert sorted(os.listdir()) == ["flip-point-4x4-2.png", "flip-point-4x4.png"]


def test_a_dry_run_writes_nothing():
    plan = summary("map --preset heyl --dry-run")
    assert plan["t_max"] == pytest.approx(10000 / 9.81**0.5)
    assert plan["estimated_seconds"] > 0 and plan["estimated_bytes"] > 0
    assert not os.listdir()


def test_automatic_settings_hold_the_energy_for_ten_thousand_seconds():
    run("map energy-error --size 4 --center 170,170 --span 40 --t-max 10000 -o e.npy")
    assert 0 < np.load("e.npy").max() < 1e-3


@pytest.mark.parametrize(
    "words, message",
    [
        ("map flop", "did you mean flip?"),
        ("map flip --thetaa 3", "did you mean --theta1?"),
        ("map flip --size", "--size needs one value"),
        ("map flip --threads 0", "--threads must be positive"),
        ("map flip -o a.jpg", "got 'a.jpg'"),
        ("map flip -o missing/a.png", "the folder 'missing' does not exist"),
        ("map flip --size 30000", "too large for a PNG"),
        ("map --from absent.png", "No such file"),
        ("trace --pixel 1024,0", "from 0,0 to 1023,1023"),
        ("trace --every 1e-12", "the limit is 1e8"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(words, message):
    assert message in run(words, status=2).stderr
    assert not os.listdir()


def test_foreign_and_damaged_pictures_are_refused():
    Image.new("RGB", (4, 4)).save("foreign.png")
    assert "holds no recipe" in run("map --from foreign.png", status=2).stderr
    run("map flip --size 8 -o a.png")
    Path("cut.png").write_bytes(Path("a.png").read_bytes()[:-20])
    assert "damaged" in run("map --from cut.png", status=2).stderr


def test_a_map_that_fails_everywhere_is_not_written():
    assert "failed in every pixel" in run("map lyapunov --size 4 --dt 10 -o a.png", status=1).stderr
    assert not os.listdir()


def test_a_full_disk_keeps_the_old_file():
    Path("a.png").write_text("old")
    done = run(
        "map flip --size 200 -o a.png",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert "cannot write 'a.png'" in done.stderr
    assert os.listdir() == ["a.png"] and Path("a.png").read_text() == "old"


def test_a_terminal_gets_a_bar_and_ctrl_c_keeps_the_old_file():
    Path("a.npy").write_text("old")
    reader, terminal = pty.openpty()
    process = subprocess.Popen([PENDULA, *ENDLESS.split(), "-o", "a.npy"], stderr=terminal)
    shown, deadline = b"", time.monotonic() + 60
    while b" left" not in shown and time.monotonic() < deadline:
        shown += os.read(reader, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == 130
    assert "░".encode() in shown and b" left" in shown
    assert os.listdir() == ["a.npy"] and Path("a.npy").read_text() == "old"


def test_examples_in_the_help_are_valid():
    run("map flip --size 900 --t-max 1 -o detail.png")
    examples = [line.split()[1:] for line in run("map --help").stdout.splitlines() if line.startswith("  pendula map")]
    assert len(examples) >= 3
    for words in examples:
        run(*words, "--dry-run")


def test_devices_and_version():
    assert "cpu " in run("devices").stdout
    assert run("--version").stdout.startswith("pendula 0.")


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs QEMU on x86")
def test_a_processor_without_avx_gets_the_same_bits():
    words = "map flip --size 8 --t-max 5 --backend cpu -o".split()
    old = subprocess.run(["qemu-x86_64", "-cpu", "Nehalem", PENDULA, *words, "old.npy"], capture_output=True, text=True)
    assert "lacks AVX2" in old.stderr
    run(*words, "new.npy")
    assert Path("old.npy").read_bytes() == Path("new.npy").read_bytes()


def test_the_summary_says_what_the_pilot_saw():
    done = run("map lyapunov --size 16 -o a.png --json")
    seen = json.loads(done.stdout)
    assert 0.15 < seen["pilot_steady"] < 0.35 and seen["pilot_right"] >= 0.98 and 3 < seen["pilot_horizon_seconds"] < 10
    assert f"{100 * seen['pilot_steady']:.0f} % of {seen['pilot_starts']} starts are steady" in done.stderr
    assert summary("map --from a.png -o b.png")["pilot_steady"] == seen["pilot_steady"]
    assert summary("map lyapunov --size 16 --dt 0.001 -o a.png")["pilot_steady"] is None


def test_a_bad_output_is_refused_before_a_long_pilot():
    assert "does not exist" in refusal("map lyapunov --size 10000 --t-max 1e5 -o missing/a.png")
