"""What the build makes of the machine that it finds. Scripts on PATH stand in for other GPUs and toolkits."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

needs_cuda = pytest.mark.skipif(not (BUILD / "pendula-ptx").exists() or not shutil.which("nvcc"), reason="needs nvcc")


def install(name, script):
    Path("bin").mkdir(exist_ok=True)
    Path("bin", name).write_text(f"#!/bin/sh\n{script}\n")
    Path("bin", name).chmod(0o755)


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CUDA", "PENDULA"))}
    return {**inherited, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", **variables}


def configure(*options, status=0, **variables):
    """Returns what it said, on one line."""
    command = ["cmake", "-S", ROOT, "-B", "b", "--log-level=NOTICE", "-DPENDULA_MPI=OFF", "-DPENDULA_VIEWER=OFF"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, env=environment(**variables))
    assert done.returncode == status, done.stderr
    return " ".join(done.stderr.split())


def device_code():
    commands = json.loads(Path("b/compile_commands.json").read_text())
    words = " ".join(each["command"] for each in commands if each["file"].endswith("kernels.cu"))
    return set(",".join(re.findall(r"code=\[(.*?)\]", words)).split(",")) - {""}


@needs_cuda
def test_the_device_code_follows_the_gpus_and_cudaarchs():
    listing = subprocess.check_output(["nvcc", "--list-gpu-arch"], text=True)
    known = sorted(map(int, re.findall(r"\d+", listing)))

    install("nvidia-smi", "echo 'NVIDIA-SMI has failed: version 1.2'; exit 9")
    assert configure() == "" and device_code() == {f"compute_{known[0]}"}

    install("nvidia-smi", "echo 3.5")
    assert "CPU engine alone" in (said := configure()) and "does not support sm_35" in said and not device_code()

    install("nvidia-smi", "echo 99.9")
    assert "does not know sm_999" in configure() and device_code() == {f"compute_{known[-1]}"}

    install("nvidia-smi", "echo 8.6; echo 8.6")
    configure()
    assert device_code() == {f"compute_{known[-1]}", "compute_86", "sm_86"}

    configure(CUDAARCHS="89")
    assert device_code() == {"compute_89", "sm_89"}
    for typo in ("banana", "890", "89;native"):
        assert "CUDAARCHS must be" in configure(status=1, CUDAARCHS=typo)
    assert "does not exist" in configure(CUDACXX="/no/nvcc")
    assert "cannot compile with /no/g++" in configure(CUDAHOSTCXX="/no/g++")
    configure()
    assert device_code() == {"compute_89", "sm_89"}

    install("other-nvcc", f'exec {shutil.which("nvcc")} "$@"')
    configure(CUDACXX=str(Path("bin/other-nvcc").resolve()))
    assert "other-nvcc" in Path("b/compile_commands.json").read_text() and device_code() == {"compute_89", "sm_89"}


@needs_cuda
def test_a_rejected_compiler_is_named_and_another_is_tried():
    install("nvidia-smi", "exit 1")
    nvcc = shutil.which("nvcc")
    reject = "echo 'host_config.h:1:2: error: #error -- unsupported GNU version!' >&2; exit 1"
    install("nvcc", f'case "$*" in *-ccbin*) {reject};; esac; exec {nvcc} "$@"')
    said = configure()
    assert "CPU engine alone" in said and "unsupported GNU version" in said and "install CUDA" not in said
    assert "unsupported GNU version" in Path("b/kernels/cuda/why_no_cuda.hpp").read_text()
    assert "REQUIRED" in configure("-DPENDULA_CUDA=REQUIRED", status=1)

    accepted = re.search(r"^CMAKE_CUDA_HOST_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]
    install("g++-11", f'exec {accepted} "$@"')
    install("nvcc", f'case "$*" in *-ccbin*g++-11*) ;; *-ccbin*) {reject};; esac; exec {nvcc} "$@"')
    assert configure() == "" and device_code()


def test_a_toolkit_without_cpp20_is_named():
    install("nvcc", "echo 'Cuda compilation tools, release 11.8, V11.8.89'")
    assert "CUDA 11.8, which lacks C++20" in configure()


@pytest.mark.skipif(not (BUILD / "pendula-view").exists(), reason="built without GL")
def test_a_viewer_that_does_not_compile_stops_nothing_else():
    # In place of compiling and linking, which would take minutes.
    install("pretend", 'case "$*" in *viewer/window.cpp*) exit 1;; esac; while [ "$1" != -o ]; do shift; done; : >"$2"')
    launchers = [f"-DCMAKE_CXX_{step}_LAUNCHER={Path('bin/pretend').resolve()}" for step in ("COMPILER", "LINKER")]

    def build(*options):
        command = [ROOT / "tools/build", "-DPENDULA_CUDA=OFF", "-DCMAKE_UNITY_BUILD=OFF", *launchers, *options]
        return subprocess.run(command, capture_output=True, text=True, env=environment(PENDULA_BUILD_DIR="b"))

    done = build()
    assert done.returncode == 0 and "The viewer could not be built" in done.stderr, done.stderr
    assert Path("b/pendula").exists() and not Path("b/pendula-view").exists()
    assert build("-DPENDULA_VIEWER=REQUIRED").returncode == 1
