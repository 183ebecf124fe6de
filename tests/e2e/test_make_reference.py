"""tools/make-reference gives the stored reference values again."""

import json
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT
from test_reference import CASES, FOLDER, table

CASE = {case["name"]: case for case in CASES}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("heyoka")
    install = [folder / "bin/pip", "install", "--retries=1", "--no-compile", "--only-binary=:all:", "heyoka==7.13.2"]
    for command in [sys.executable, "-m", "venv", folder], install:
        done = subprocess.run(command, capture_output=True, text=True, timeout=240)
        if done.returncode:
            pytest.skip(f"cannot install heyoka: {done.stdout}{done.stderr}"[:400])
    return folder / "bin/python"


def make(python, name, *words, precision="f64"):
    command = [
        python,
        ROOT / "tools/make-reference",
        "--folder=.",
        "--float",
        precision,
        "--group",
        CASE[name]["group"],
    ]
    entry = json.loads(subprocess.check_output([*command, name, *CASE[name]["args"], *words], timeout=240))
    assert entry == {**CASE[name], "args": [*CASE[name]["args"], *words]}
    return table(entry["data"]), table(FOLDER / entry["data"])


@pytest.mark.parametrize("name", ["damped", "periodic-orbit", "single", "spherical", "spring"])
def test_traces(python, name):
    made, stored = make(python, f"trace-{name}", precision="f128" if name == "damped" else "f64")
    assert made.dtype == stored.dtype
    np.testing.assert_allclose(made.tolist(), stored.tolist(), rtol=0, atol=1e-9)


@pytest.mark.parametrize("name", ["flip-inner", "divergence-fine", "lyapunov-rods"])
def test_maps(python, name):
    made, stored = make(python, name, "--size=8x8")
    stored = stored.reshape(24, 24)[1::3, 1::3].ravel()  # the pixels with the same centres
    steady = stored["steady"] == 1
    np.testing.assert_allclose(made["value"][steady], stored["value"][steady], rtol=1e-7)
    assert (made["steady"] == stored["steady"]).mean() > 0.95
