"""No file is lost, corrupted or left half written."""

import io
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PENDULA, refusal, run, same_picture
from PIL import Image, PngImagePlugin


@pytest.mark.parametrize("closed", ["2>&-", ">&-", "<&- >&- 2>&-"])
@pytest.mark.parametrize(
    "words",
    [
        "map --size 32 --t-max 1 --json -o c.png",
        "map --size 32 --t-max 1 --dt 0.1 --json -o c.npy",
        "trace --theta1 50 --t-max 1 --dt 0.1 --json -o c.csv",
        "animate --theta1 50 --t-max 0.1 --size 32 --dt 0.1 -o c.mp4",
    ],
)
def test_a_closed_stream_harms_no_file(words, closed):
    run(words)
    sound = Path(words.split()[-1]).read_bytes()
    subprocess.run(["sh", "-c", f'"$0" {words} {closed}', PENDULA], check=True, capture_output=True, timeout=60)
    assert Path(words.split()[-1]).read_bytes() == sound


@pytest.mark.parametrize(
    "words",
    [
        "trace --from f-00001.png --pixel 3,3 -o f-00001.png",
        "trace --from link.png --pixel 3,3 -o ./f-00001.png",
        "section --from f-00001.png --energy 3 -o link.png",
        "animate --from f-00001.png --pixel 3,3 -o f.png",
        "movie --to f-00001.png --size 16 -o f.png",
    ],
)
def test_an_input_is_never_replaced_by_something_else(words):
    run("map --size 8 --t-max 1 --center 100,50 --span 30 -o f-00001.png")
    os.symlink("f-00001.png", "link.png")
    before = Path("f-00001.png").read_bytes()
    assert "would be lost" in refusal(words)
    assert Path("f-00001.png").read_bytes() == before
    run("map --from f-00001.png --size 9 -o f-00001.png")


@pytest.mark.parametrize("name", "SIGPIPE SIGQUIT SIGUSR1 SIGUSR2 SIGXCPU SIGALRM SIGTERM SIGHUP".split())
def test_no_signal_leaves_a_partial_file(name):
    command = [PENDULA, *"map lyapunov --size 2000 --t-max 1000 -o a.npy".split()]
    number = signal.Signals[name]
    process = subprocess.Popen(command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    while not os.listdir():
        time.sleep(0.002)
    process.send_signal(number)
    assert process.wait(30) == 128 + number and not os.listdir()


def test_a_reader_that_leaves_ends_the_run_quietly():
    process = subprocess.Popen([PENDULA, *"trace --t-max 100".split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.wait(30) == 128 + signal.SIGPIPE and process.stderr.read() == b""


def test_too_little_memory_is_found_before_computing():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (700_000 * 1024,) * 2)

    # To its end this map would take days.
    done = run("map lyapunov --size 20000 --t-max 1e5 --range 0,1 --backend cpu -o x.png", status=1, preexec_fn=limit)
    assert "out of memory" in done.stderr and not os.listdir()


@pytest.mark.parametrize("chunk, is_compressed", [("zTXt", True), ("iTXt", False), ("iTXt", True)])
def test_a_recipe_survives_another_programs_save(chunk, is_compressed):
    run("map --size 8 --m2 2 -o a.png")
    picture, info, saved = Image.open("a.png"), PngImagePlugin.PngInfo(), io.BytesIO()
    text = picture.text["Pendula recipe"]
    if chunk == "zTXt":
        info.add_text("Pendula recipe", text, zip=True)
    else:
        info.add_itxt("Pendula recipe", text, lang="en", tkey="Rezept", zip=is_compressed)
    picture.save(saved, "png", pnginfo=info)
    assert chunk.encode() in saved.getvalue()
    Path("b.png").write_bytes(saved.getvalue())
    run("map --from b.png -o c.png")
    assert same_picture("a.png", "c.png")


@pytest.mark.parametrize(
    "name, first",
    [
        ("50%done", "50%done-00001"),
        ("f%d", "f1"),
        ("%03d_50%", "001_50%"),
        ("9%2days", "9%2days-00001"),
        ("%02dx", "01x"),
    ],
)
def test_only_a_real_pattern_numbers_frames(name, first):
    run("animate --t-max 0.02 --size 16 -o", name + ".png")
    assert os.listdir() == [first + ".png"]


def test_a_file_of_another_kind_is_named_as_that():
    Image.new("RGB", (4, 4)).save("x.jpg")
    np.save("x.npy", np.zeros(3))
    assert "JPEG" in refusal("map --from x.jpg")
    assert "not a PNG, an .npz, a .zarr store or a TOML text" in refusal("map --from x.npy")
