"""Zarr stores: filling, resuming, sharing among ranks, and painting."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import PENDULA, refusal, run, same_picture, summary
from PIL import Image

SLOW = "map flip --size 1100x900 --t-max 5"


def chunks(store):
    return list(Path(store).glob("[0-9]*.[0-9]*"))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_holds(store, words):
    run(words, "-o", "direct.npy")
    stored, direct = zarr.open(store, mode="r")[:], np.load("direct.npy")
    assert stored.dtype == direct.dtype and np.array_equal(stored, direct)


@pytest.mark.parametrize(
    "words",
    [
        "map flip --size 401x333 --t-max 2",
        "map state --size 384x640 --t-max 0.3",  # chunks mirror onto chunks
        "map flip --size 512x150 --t-max 1 --axes theta1,m2",
        "map flip --size 390x150 --t-max 1 --axes theta1,m2 --precision f64",
        "map lyapunov --size 130x1 --t-max 1 --center 100,50",
        "map flip --size 200 --t-max 5 --center 113.907073430841,40 --span 1e-9",
    ],
)
def test_a_store_holds_the_maps_values(words):
    run(words, "-o", "a.zarr")
    assert_holds("a.zarr", words)
    assert "format = 2" in zarr.open("a.zarr", mode="r").attrs["recipe"]
    assert summary("map --from a.zarr -o a.zarr/")["steps"] == 0


def kill_midway(command, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    while len(chunks("a.zarr")) < 8 and process.poll() is None:
        time.sleep(0.002)
    subprocess.run(["pkill", "-KILL", "--session", str(process.pid)])
    assert process.wait() == -signal.SIGKILL


def test_a_killed_run_resumes():
    kill_midway([PENDULA, *SLOW.split(), "--threads", "1", "--simd", "scalar", "-o", "a.zarr"])
    assert "is unfinished" in run("paint a.zarr -o a.png", status=2).stderr
    assert 0 < summary(SLOW, "-o", "a.zarr")["steps"] < summary(SLOW, "-o", "b.zarr")["steps"]
    assert_holds("a.zarr", SLOW)
    assert not list(Path("a.zarr").rglob("*.part"))


def test_a_full_disk_resumes():
    run(SLOW, "-o", "a.zarr", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000)))
    run(SLOW, "-o", "a.zarr")
    assert_holds("a.zarr", SLOW)


def test_another_maps_store_and_other_folders_are_left_untouched():
    run("map flip --size 50 --t-max 1 -o a.zarr")
    zarr.save("foreign.zarr", np.arange(5))
    before = contents(".")
    assert "m2 1 and not 2" in run("map flip --size 50 --t-max 1 --m2 2 -o a.zarr", status=2).stderr
    assert "not a store that Pendula wrote" in run("map flip --size 50 -o foreign.zarr", status=2).stderr
    assert contents(".") == before


def suspended_midway(*words):
    process = subprocess.Popen([PENDULA, *SLOW.split(), "--threads", "1", *words], stderr=subprocess.PIPE, text=True)
    while len(chunks("a.zarr")) < 2 and process.poll() is None:
        time.sleep(0.001)
    process.send_signal(signal.SIGSTOP)
    return process


def test_a_second_writer_is_refused_even_of_the_same_map():
    first = suspended_midway("-o", "a.zarr")
    try:
        assert "another job is writing" in refusal(SLOW, "-o", "a.zarr")
    finally:
        first.send_signal(signal.SIGCONT)
    assert first.wait(120) == 0
    assert_holds("a.zarr", SLOW)
    assert not list(Path("a.zarr").rglob(".pendula-*"))


def test_of_two_maps_begun_at_once_the_store_holds_one():
    maps = [f"map --size 256 --t-max 2 --m2 {mass}" for mass in (1, 1.1)]
    for _ in range(20):
        jobs = [
            subprocess.Popen([PENDULA, *words.split(), "-o", "a.zarr"], stderr=subprocess.DEVNULL) for words in maps
        ]
        statuses = [job.wait(120) for job in jobs]
        assert sorted(statuses) == [0, 2]
        assert_holds("a.zarr", maps[statuses.index(0)])
        shutil.rmtree("a.zarr")


@pytest.mark.parametrize("removal", ["rm -r a.zarr", "find a.zarr -mindepth 1 -delete"])
def test_a_job_whose_store_was_deleted_leaves_the_next_one_alone(removal):
    old = suspended_midway("-o", "a.zarr")
    try:
        subprocess.run(removal.split(), check=True)
        run(SLOW, "--m2", 2, "-o", "a.zarr")
        before = contents("a.zarr")
    finally:
        old.send_signal(signal.SIGCONT)
    assert old.wait(120) == 1 and "has been deleted" in old.stderr.read()
    assert contents("a.zarr") == before


def test_a_file_inside_the_store_is_refused_before_computing():
    os.mkdir("a.zarr")
    os.symlink("a.zarr", "link")
    for inside in ("a.zarr/p.png", "link/p.npy"):
        assert "inside the store" in refusal("map --size 8 -o a.zarr -o", inside)
    assert not os.listdir("a.zarr")


def test_a_store_takes_the_colours_that_it_is_given():
    run("map --size 32 --t-max 3 --range 1,2 -o a.zarr")
    run("map --size 32 --t-max 3 -o auto.png")
    run("paint a.zarr --range auto -o a.png")
    assert same_picture("a.png", "auto.png")

    run("map --size 32 --t-max 3 --palette magma -o a.zarr -o magma.png")
    run("paint a.zarr -o a.png")
    assert same_picture("a.png", "magma.png")


def test_damage_is_named_and_mended():
    run("map flip --size 50 --t-max 1 -o a.zarr")
    Path("a.zarr/0.0").write_bytes(Path("a.zarr/0.0").read_bytes()[:-9])
    assert "is damaged" in run("paint a.zarr -o a.png", status=2).stderr
    for _ in range(2):
        run("map flip --size 50 --t-max 1 -o a.zarr -o a.png")
        run("map flip --size 50 --t-max 1 -o direct.png")
        assert Path("a.png").read_bytes() == Path("direct.png").read_bytes()
        Path("a.zarr/cannot_flip/0.0").unlink()


def test_a_resumed_store_still_counts_its_failures():
    for _ in range(2):
        assert (
            "every pixel" in run("map lyapunov --size 8 --center 150,100 --dt 10 -o a.zarr -o a.png", status=1).stderr
        )


def test_a_narrow_crop_reproduces_itself():
    run("map flip --size 64 --center 100,52 --span 20 -o a.zarr")
    run("paint a.zarr --crop 8,8,16,16 -o crop.png")
    run("map --from crop.png -o again.png")
    assert np.array_equal(Image.open("again.png"), Image.open("crop.png"))


def test_painting_gives_the_maps_own_picture():
    words = "map flip --size 150x100 --samples 3 --t-max 3"
    run(words, "-o", "direct.png")
    run(words, "-o", "a.zarr", "-o", "beside.png")
    run("paint a.zarr -o whole.png")
    assert Path("direct.png").read_bytes() == Path("whole.png").read_bytes() == Path("beside.png").read_bytes()

    run("paint a.zarr --crop 100,10,45,60 -o crop.png")
    assert np.array_equal(Image.open("crop.png"), np.asarray(Image.open("whole.png"))[10:70, 100:145])
    run("map --from crop.png -o again.png")
    assert np.array_equal(Image.open("again.png"), Image.open("crop.png"))


def test_shrinking_averages_in_linear_light():
    run("map flip --size 300 --t-max 3 -o a.zarr -o full.png")
    run("paint a.zarr --size 2 -o small.png")

    def light(path):
        level = np.asarray(Image.open(path)) / 255
        return np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)

    np.testing.assert_allclose(
        light("small.png"), light("full.png").reshape(2, 150, 2, 150, 3).mean((1, 3)), atol=0.005
    )


def test_posters_fit_a_png_and_larger_maps_point_to_zarr():
    summary("map flip --size 9933x14043 --samples 2 --t-max 1 --dry-run -o poster.png")
    assert ".zarr" in run("map flip --size 40000 -o a.png", status=2).stderr
    assert summary("map flip --size 1000000 --t-max 1 --dry-run -o a.zarr")["estimated_bytes"] < 2**30
    assert not os.listdir()


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs Open MPI")
def test_ranks_may_differ_in_their_threads():
    environment = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    words = "map flip --size 12288x11264 --t-max 0.001 --dt 0.001 --center 1,2 --span 10 -o a.zarr --threads"
    rank = ["-n", "1", PENDULA, *words.split()]
    command = ["mpirun", "--oversubscribe", "--bind-to", "none", *rank, "1", ":", *rank, "2"]
    subprocess.run(command, env=environment, check=True, timeout=200)
    assert len(chunks("a.zarr")) == 12 * 11


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs Open MPI")
def test_ranks_share_a_store_and_resume_it():
    environment = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    command = ["mpirun", "--oversubscribe", "-n", "3", PENDULA, *SLOW.split(), "--threads", "1"]
    refused = subprocess.run([*command, "-o", "a.png"], env=environment, capture_output=True, text=True, timeout=120)
    assert refused.returncode == 2 and "NAME.zarr" in refused.stderr

    kill_midway([*command, "--simd", "scalar", "-o", "a.zarr"], env=environment)
    done = subprocess.run(
        [*command, "-o", "a.zarr", "-o", "a.png"], env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and done.stderr.count("3 ranks") == 1
    assert_holds("a.zarr", SLOW)
    run(SLOW, "-o", "direct.png")
    assert Path("a.png").read_bytes() == Path("direct.png").read_bytes()
