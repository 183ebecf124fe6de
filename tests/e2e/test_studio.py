"""Figures, animations and movies."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PENDULA, recipe_in, run, same_picture, summary
from PIL import Image

AWKWARD = "-é \"x\" 'y' $(z) %s:;"
MOVIE = "movie --from a.png --to b.png --size 64x36 --samples 1"


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(float)


def stream_of(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{path}"]
    return json.loads(subprocess.check_output(command))["streams"][0]


def test_a_figure_holds_its_map_and_its_recipe():
    run("map flip --size 700x400 --t-max 2 -o plain.png")
    run("map --from plain.png --figure -o figure.png")
    figure, plain = pixels("figure.png"), pixels("plain.png")
    offsets = np.subtract(*(np.argwhere((image == plain[200, 350]).all(axis=2))[0] for image in (figure, plain)))
    assert np.array_equal(figure[offsets[0] :, offsets[1] :][:400, :700], plain)
    assert (figure[:, : offsets[1] - 10] < 100).any() and (figure[0] == 255).all()  # labels, on white
    run("map --from figure.png -o again.png")
    assert Path("again.png").read_bytes() == Path("figure.png").read_bytes()


def test_a_trace_as_a_figure():
    run("trace --theta1 120 --theta2 -10 --width 800 -o t.png -o t.csv")
    assert Image.open("t.png").size == (800, 400) and len(Image.open("t.png").getcolors(10**6)) > 500


@pytest.mark.parametrize("extension, codec", [(".mp4", "h264"), (".gif", "gif")])
def test_an_animation(extension, codec):
    run("animate --theta1 120 --theta2 -10 --fan 5 --t-max 0.4 --size 96x64 -o", AWKWARD + extension)
    stream = stream_of(AWKWARD + extension)
    assert (stream["codec_name"], stream["width"], stream["nb_read_frames"]) == (codec, 96, "20")
    assert codec == "gif" or stream["pix_fmt"] == "yuv420p"
    assert os.listdir() == [AWKWARD + extension]


def test_the_animated_bob_is_where_the_trace_puts_it():
    run("animate --theta1 120 --theta2 -10 --trail 0 --t-max 2 --fps 1 --size 450 -o f%02d.png")
    run("trace --theta1 120 --theta2 -10 --t-max 1 -o t.csv")
    end = np.genfromtxt("t.csv", delimiter=",", names=True)[-1]
    bob = np.argwhere((pixels("f02.png") == (0xFF, 0xB0, 0x4A)).all(axis=2)).mean(axis=0) + 0.5
    assert bob == pytest.approx([225 - 100 * end["y2_m"], 225 + 100 * end["x2_m"]], abs=0.5)


def test_ffmpeg_is_checked_before_computing():
    run("map flip --size 8 --center 100,52 --span 1 -o b.png")
    assert "need ffmpeg" in run("movie --to b.png --size 7680x4320 -o z.mp4", status=1, env={"PATH": "/none"}).stderr
    assert "must be even" in run("animate --size 33 -o z.mp4", status=2).stderr
    assert os.listdir() == ["b.png"]


def test_an_interrupted_video_leaves_the_old_file():
    Path("a.mp4").write_text("old")
    process = subprocess.Popen([PENDULA, *"animate --theta1 120 --t-max 5000 --size 200 -o a.mp4".split()])
    while not any(path.stat().st_size for path in Path().glob(".pendula-*")):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == 130
    time.sleep(0.5)
    assert os.listdir() == ["a.mp4"] and Path("a.mp4").read_text() == "old"


def test_a_zoom_is_smooth_reuses_key_frames_and_resumes():
    run("map flip --size 64x36 --center 100,52 --span 32 --t-max 10 -o a.png")
    run("map flip --size 64x36 --center 103.5412,56.711 --span 1 --t-max 20 --samples 2 -o b.png")
    first = summary(MOVIE, "--seconds", 5, "--keys", "keys", "-o", "f.png")
    assert (first["frames"], first["maps_computed"]) == (150, 5)
    frames = [pixels(f"f-{number:05}.png") for number in range(1, 151)]
    brightness = np.array([frame.mean() for frame in frames])
    assert np.abs(np.diff(brightness, 2)).max() < 2
    assert np.abs(frames[-1] - pixels("b.png")).mean() < 8 < np.abs(frames[0] - pixels("b.png")).mean()

    keys = sorted(Path("keys").iterdir())
    keys[0].write_bytes(keys[0].read_bytes()[:100])
    second = summary(MOVIE, "--seconds", 5, "--keys", "keys", "-o", "g.png")
    assert (second["maps_computed"], second["keys_reused"]) == (1, 4)
    assert all(np.array_equal(pixels(f"g-{number + 1:05}.png"), frame) for number, frame in enumerate(frames))

    assert summary(MOVIE, "--seconds", 1, "--keys", "keys", "-o", AWKWARD + ".mp4")["maps_computed"] == 0
    assert stream_of(AWKWARD + ".mp4")["nb_read_frames"] == "30"


def test_a_sweep_passes_through_the_maps_between():
    common = "map flip --size 64x36 --t-max 3 --range 0.2,3"
    for name, mass in {"a": 1, "b": 3, "between": 2}.items():
        run(common, "--m2", mass, "-o", f"{name}.png")
    run(MOVIE, "--seconds", 3, "--fps", 1, "-o", "f.png")
    assert np.array_equal(pixels("f-00002.png"), pixels("between.png"))


def test_a_video_keeps_its_colour_tags_where_ffmpeg_ignores_the_options_for_them():
    Path("ffmpeg").write_text(
        "#!/bin/bash\nwords=()\n"
        'while (($#)); do case $1 in -color_trc|-color_primaries) shift;; *) words+=("$1");; esac; shift; done\n'
        f'exec {shutil.which("ffmpeg")} "${{words[@]}}"\n'
    )  # as version 9 does
    os.chmod("ffmpeg", 0o755)
    run("animate --t-max 0.1 --size 32 -o a.mp4", env={**os.environ, "PATH": os.getcwd()})
    tags = [stream_of("a.mp4").get(name) for name in ("color_space", "color_primaries", "color_transfer")]
    assert tags == ["bt709", "bt709", "iec61966-2-1"]


def window_of(picture):
    return [np.array(recipe_in(picture)[name].split(","), float) for name in ("center", "span")]


@pytest.mark.parametrize("size", ["32x18", "18x32"])
def test_a_zoom_from_the_whole_map_shows_all_of_it_and_keeps_its_target_in_view(size):
    run("map --center 150,140 --span 0.01 --t-max 1 -o t.toml")
    run("movie --to t.toml --samples 1 --seconds 1 --fps 20 -o f.png --size", size)
    windows = [window_of(path) for path in sorted(Path().glob("f-*.png"))]
    assert windows[0][1].min() == pytest.approx(360) and windows[-1][1].min() == pytest.approx(0.01)
    assert all((np.abs(center - (150, 140)) + 0.005 <= span / 2 + 1e-9).all() for center, span in windows)


@pytest.mark.parametrize("measure", ["flip", "lyapunov"])
def test_between_two_run_times_each_frame_is_the_map_that_its_recipe_names(measure):
    for name, t_max in {"a": 0.5, "b": 8}.items():
        run(f"map {measure} --size 64x36 --t-max {t_max} -o {name}.png")
    run(MOVIE, "--seconds", 1, "--fps", 15, "-o", "f.png")
    assert recipe_in("f-00008.png")["t_max"] == 4.25
    run("map --from f-00008.png -o named.png")
    assert same_picture("f-00008.png", "named.png")


def test_a_frame_cut_from_a_key_frame_shows_no_later_flips_than_its_recipe():
    common = "map --size 64x36 --center 150,100 --range 0.1,5 --palette viridis"
    run(common, "--span", 2, "--t-max", 0.1, "-o", "probe.png")
    run("map --from probe.png --t-max 9 -o probe.npy")
    first = np.load("probe.npy").min()
    run(common, "--span", 2, "--t-max", first / 1.1, "-o", "a.png")
    run(common, "--span", 1.9, "--t-max", first * 1.08, "-o", "b.png")
    assert summary(MOVIE, "--seconds", 1, "--fps", 11, "-o", "f.png")["maps_computed"] == 1
    assert recipe_in("f-00004.png")["t_max"] < first / 1.03 and (pixels("f-00004.png") == 255).all()


def test_a_sweep_keeps_a_run_time_in_tau_and_drops_no_step():
    for name, words in {"a": "--g 1", "b": "--g 100", "c": "--g 100 --dt 0.001"}.items():
        run(f"map --size 8 --t-max 2tau {words} -o {name}.png")
    run(MOVIE, "--seconds", 3, "--fps", 1, "-o", "f.png")
    assert (recipe_in("f-00002.png")["g"], recipe_in("f-00002.png")["t_max"]) == (50.5, "2tau")
    assert "choose one with --dt" in run("movie --from a.png --to c.png -o f.png", status=2).stderr


def test_awkward_names_work_for_maps_and_stores():
    run("map flip --size 8 --t-max 1 -o", AWKWARD + ".zarr", "-o", AWKWARD + ".toml")
    run("paint -o", AWKWARD + ".png", "--", AWKWARD + ".zarr")
    run("map --from", AWKWARD + ".png", "-o", "again.png")
    assert Path("again.png").read_bytes() == Path(AWKWARD + ".png").read_bytes()
