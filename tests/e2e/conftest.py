import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PENDULA_BUILD_DIR", ROOT / "build")).resolve()
PENDULA = str(BUILD / "pendula")
sys.path.append(str(ROOT / "tools"))  # for the driver of the viewer


def run(*words, status=0, **options):
    """Runs pendula. The first argument is split at spaces; the others are passed whole."""
    command = [PENDULA, *words[0].split(), *map(str, words[1:])]
    done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert done.returncode == status, done.stderr
    return done


def summary(*words):
    return json.loads(run(*words, "--json").stdout)


def refusal(*words):
    return run(*words, status=2).stderr


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, ndmin=1)


def recipe_in(picture):
    return tomllib.loads(Image.open(picture).text["Pendula recipe"])


def same_picture(first, second):
    return np.array_equal(Image.open(first), Image.open(second))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
