"""The command line on ptxrun's cards, and the script that checks a real one."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import BUILD, ROOT, run

PTX = BUILD / "pendula-ptx"
needs_cuda = pytest.mark.skipif(not PTX.exists(), reason="built without CUDA")

SLOW = "processors=1,rate=1e7"  # to which the next map is a large one
MAP = "map flip --size 48 --t-max 2.5 --center 130,50 --span 90"
LONG_ON_CPU = "map lyapunov --size 96 --t-max 10 --center 130,50 --span 90 --simd scalar --threads 1"


def on_cards(words, status=0, **settings):
    environment = {**os.environ, **{f"PTXRUN_{name.upper()}": value for name, value in settings.items()}}
    done = subprocess.run([PTX, *words.split()], capture_output=True, text=True, env=environment, timeout=240)
    assert done.returncode == status, done.stderr
    return done


def is_right(words, path):
    run(words.split(" --simd")[0], "--backend", "cpu", "-o", "expected.npy")
    return np.array_equal(np.load("expected.npy"), zarr.open(path, "r") if path.endswith("zarr") else np.load(path))


@needs_cuda
def test_a_wrong_gpu_is_refused_or_passed_over():
    assert "failed the self-test" in on_cards(f"{MAP} --backend cuda -o a.npy", status=1, rcp="+1").stderr
    assert not Path("a.npy").exists()

    done = on_cards(f"{LONG_ON_CPU} -o a.npy --json", rcp="+1")
    assert json.loads(done.stdout)["backend"] == "cpu" and "self-test" in json.loads(done.stdout)["device_remark"]
    assert done.stderr.startswith("warning: GPU 0") and "failed the self-test" in done.stderr
    assert is_right(LONG_ON_CPU, "a.npy")

    listing = on_cards("devices", cards="rcp=+1;name=good,processors=200").stdout
    assert "cuda 0  unavailable" in listing and "good, sm_80: passed" in listing and "uses cuda" in listing


@needs_cuda
def test_auto_starts_cuda_only_for_a_long_job():
    done = on_cards(f"{MAP} -o a.npy", start="600")
    assert "on cpu" in done.stderr and "too quick" in done.stderr
    assert "engine    cuda" in on_cards("map --size 4096 --t-max 2 --simd scalar --threads 1 --dry-run").stdout


@needs_cuda
@pytest.mark.parametrize("path", ["a.npy", "a.zarr"])
def test_several_gpus_share_a_map_and_one_is_lost(path):
    words = f"{MAP} --dt 0.005"  # so that it lasts until the card is lost
    done = on_cards(f"{words} --backend cuda --devices 0,1,2 -o {path}", cards=f"{SLOW};{SLOW},lost-after=80;{SLOW}")
    assert "warning: GPU 1" in done.stderr and "on cuda (2 × ptxrun" in done.stderr
    assert is_right(words, path)


@needs_cuda
def test_a_lost_gpu_that_was_demanded_leaves_the_old_file():
    Path("a.npy").write_text("old")
    said = on_cards(f"{MAP} --backend cuda -o a.npy", status=1, cards=f"{SLOW},lost-after=80").stderr
    assert "launch failure" in said and "cannot run" not in said  # it had started
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


@needs_cuda
def test_devices_chooses():
    done = on_cards(f"{MAP} --backend cuda --devices 1 -o a.npy --json", cards="name=first;name=second")
    assert json.loads(done.stdout)["device"] == "second, sm_80"
    assert "only GPU 0" in on_cards(f"{MAP} --devices 1 -o a.npy", status=2).stderr


def check_with_kit(glibc, **programs):
    """The CPU stands in for the GPU, on tiny maps."""
    tiny = "--size 16 --t-max 3 --backend cpu --devices all"
    pendula = f'[ "$1" = map ] && set -- "$@" {tiny}; exec {BUILD}/pendula "$@"'
    textbook = 'head -c 2048 /dev/zero > "$8"; echo 100'
    Path("kit").mkdir(exist_ok=True)
    standard = {"pendula": pendula, "gpu_tests": "", "textbook_cuda_f32": textbook, "textbook_cuda_f64": textbook}
    for name, script in (standard | programs).items():
        Path("kit", name).write_text(f"#!/bin/sh\n{script}\n")
        Path("kit", name).chmod(0o755)
    Path("kit/glibc").write_text(glibc)
    Path("kit/about").write_text("a test")
    environment = {**os.environ, "PATH": f"{Path('kit').resolve()}:{os.environ['PATH']}"}
    return subprocess.run([ROOT / "tools/gpu-check", "--kit", "kit"], capture_output=True, text=True, env=environment)


def test_gpu_check_reports():
    done = check_with_kit("2.17")
    assert done.returncode == 0 and "gpu-check: passed" in done.stdout, done.stdout + done.stderr
    assert "| compute-sanitizer | skipped" in done.stdout and "| lyapunov 16²" in done.stdout
    assert len(done.stdout.splitlines()) < 50

    done = check_with_kit("2.17", gpu_tests="echo cell 7 differs; exit 1", **{"compute-sanitizer": "exit 1"})
    assert "skipped: it does not work" in done.stdout
    assert done.returncode == 1 and "gpu-check: FAILED" in done.stdout and "cell 7 differs" in done.stdout

    done = check_with_kit("2.999")
    assert done.returncode == 1 and "needs glibc 2.999" in done.stderr
