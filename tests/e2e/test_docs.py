"""Every command and snippet of the README, the manual and the help texts, found in the text and run at a small size."""

import functools
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import zarr
from benchmark.desktop import Viewer, virtual_screen
from conftest import BUILD, PENDULA, ROOT, run

# The most that a number in an option's value may be. The value keeps its form, so a malformed one still fails.
DEFAULTS = {"--size": 32, "--t-max": 2, "--seconds": 0.2, "--starts": 8, "--orbits": 4}  # added when left out
CAPS = {**DEFAULTS, "--crop": 16, "--pixel": 16, "--fps": 10}
COMMANDS = re.findall(r"^  ([a-z]+)  ", run("--help").stdout.split("Commands:")[1].split("\n\n")[0], re.M)
PAGES = [str(page.relative_to(ROOT)) for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
PROGRAM = r"(pendula(-view)?|mpirun|tools/\S+)(\s|$)"
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
EXAMPLE = re.compile(FENCE.pattern + r"|(?<=\n\n)((?:    [^\n]*\n)+)|`([^`]+)`", FENCE.flags)


@functools.cache
def help_of(program, *command):
    return subprocess.check_output([BUILD / program, *command, "--help"], text=True)


def shrink(words, manual):
    line = re.sub(r"(--[\w-]+)=", r"\1 ", shlex.join(words))
    line = re.sub(r" --devices [\d,]+", "", line.replace("--backend cuda", "--backend cpu"))
    words = shlex.split(re.sub(r"(:[\d.]+):\d+", r"\1:2", line))  # a ladder keeps two rungs
    for at, word in enumerate(words[:-1]):
        if cap := CAPS.get(word):
            words[at + 1] = re.sub(r"\d[\d.]*(e\d+)?", lambda n, cap=cap: f"{min(float(n[0]), cap):g}", words[at + 1])
    unset = [key for key in DEFAULTS if f"\n  {key} " in manual and key not in words]
    if words[:1] == ["run"]:  # its --starts names a file
        unset = [key for key in unset if key != "--starts"]
    if words[:1] in (["trace"], ["paint"]):  # their size comes from the map that they read
        unset = [key for key in unset if key != "--size"]
    return words + [f"{key}={DEFAULTS[key]}" for key in unset]


def prepare_files(words):
    """Makes the inputs that no earlier line has, each another map. Clears the outputs, and returns them."""
    outputs = [Path(word) for before, word in zip(words, words[1:], strict=False) if before == "-o"]
    for at, path in enumerate(map(Path, words)):
        if path.suffix in (".png", ".toml", ".zarr") and path not in outputs and not path.exists():
            varied = "--m2" if path.suffix == ".toml" else "--span"
            run("map flip --size 32 --t-max 2", varied, 30 / (at + 1), "-o", path)
        if path.suffix == ".csv" and path not in outputs and not path.exists():
            path.write_text("theta1,theta2\n120,-10\n90,90\n")
    for path in filter(Path.is_file, outputs):
        path.unlink()
    return [] if "--dry-run" in words else outputs


def run_pendula(words, launcher=()):
    words = shrink(words, help_of("pendula", words[0]) if words[0] in COMMANDS else "")
    outputs = prepare_files(words)
    done = subprocess.run([*launcher, PENDULA, *words], capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    assert [path for path in outputs if not path.exists()] == []


def run_viewer(words):
    if not (BUILD / "pendula-view").exists():
        pytest.skip("built without GL")
    words = shrink(words, help_of("pendula-view"))
    prepare_files(words)
    with virtual_screen() as screen, Viewer(screen, *words) as viewer:
        viewer.wait("picture")


def run_line(line):
    match shlex.split(os.path.expandvars(re.sub(r"^\s*([A-Z_]+=\S+ +)*", "", line)), comments=True):
        case []:
            pass
        case ["pendula-view", *words] | ["tools/run", "view", *words]:
            run_viewer(words)
        case ["pendula" | "tools/run", *words] if words:
            run_pendula(words)
        case ["mpirun", *words]:
            if not shutil.which("mpirun"):
                pytest.skip("needs Open MPI")
            at = words.index("pendula")
            options = re.sub(r"-np? \d+", "", " ".join(words[:at])).split()
            run_pendula(words[at + 1 :], ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", *options])
        case [script, *words] if script.startswith("tools/"):  # these build or install, which a test cannot
            assert os.access(ROOT / script, os.X_OK), f"{script} is not a program"
        case ["cmake" | "cpack" as program, option, *_]:
            assert option in subprocess.check_output([program, "--help"], text=True)
        case _:
            pytest.fail(f"no way to run this is known: {line}")


def run_span(words):
    """A span in prose is a whole command, or it only names a file, a command or an option, which must then exist."""
    if words[0].startswith("tools/") and len(words) == 1:
        assert list(ROOT.glob(words[0])), f"{words[0]} does not exist"
    elif words[0] == "pendula" and len(words) == 1:
        run("--help")
    elif words[:2] == ["pendula", "COMMAND"]:
        for command in COMMANDS:
            run(command, *words[2:])
    else:
        manual = help_of(*words[:2]) if words[0] == "pendula" else ""
        lacks_value = re.search(rf"^  {re.escape(words[-1])} \S", manual, re.M) and words[-1].startswith("-")
        lacks_operands = len(words) == 2 and re.match(r"Usage: \S+ \S+( \[.*?\])* [^[]", manual)
        if not lacks_value and not lacks_operands:
            run_line(" ".join(words))


def run_example(language, code, block, span):
    if span:
        if re.match(PROGRAM, span):
            run_span(span.split())
    elif language == "toml" and (name := re.match(r"# (\S+\.toml)", code)):  # a system, for the commands after it
        Path(name[1]).write_text(code)
        run_line(f"pendula models {name[1]}")
    elif language == "toml":
        Path("snippet.toml").write_text(code)
        run_line("pendula map --from snippet.toml -o snippet.png")
    elif language == "csv":
        Path("starts.csv").write_text(code)
        run_line("pendula run flip --starts starts.csv")
    elif language == "python":
        exec(code, {})
    elif language == "cpp":
        assert code == (ROOT / "tools/package/example/example.cpp").read_text()  # tools/package/check runs that
    elif re.search(" = |──", block) and not re.search(rf"^\s*{PROGRAM}", block, re.M):
        pass  # formulas, or a diagram
    else:
        assert language in ("", "bash", "sh"), f"no way to run {language} is known"
        for line in (code or block).replace("\\\n", " ").splitlines():
            print(line)  # a failure shows the last one
            run_line(line)


@pytest.mark.parametrize("page", PAGES)
def test_page(page, monkeypatch):
    real_open = zarr.open  # version 3 takes all but the store by keyword only
    monkeypatch.setattr(zarr, "open", lambda store=None, **options: real_open(store, **options))
    monkeypatch.setenv("SCRATCH", "scratch")
    os.mkdir("scratch")
    for example in EXAMPLE.findall((ROOT / page).read_text()):
        run_example(*example)


@pytest.mark.parametrize("command", ["pendula", "pendula-view", *(f"pendula {name}" for name in COMMANDS)])
def test_help(command):
    if not (BUILD / command.split()[0]).exists():
        pytest.skip("built without GL")
    manual = help_of(*command.split())
    examples = manual.partition("\nExamples:\n")[2].split("\n\n")[0]
    assert examples or "\n  -o " not in manual, "a command that writes files has examples"
    run_example("bash", examples, "", "")
