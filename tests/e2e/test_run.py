"""pendula run, and the tables that people give it."""

import csv
import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PENDULA, refusal, run, summary, table

CLEAN = "theta1,theta2,m2,label\n120.5,-10,1.5,first\n170,80.25,0.5,second\n10,5,2,third\n"
NUMERICS = "--t-max 5 --dt 0.005"


def output_of(text, words=f"flip {NUMERICS}"):
    Path("starts.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return run(f"run {words} --starts starts.csv").stdout


def rows_of(text, words=f"flip {NUMERICS}"):
    return list(csv.DictReader(io.StringIO(output_of(text, words))))


@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize(
    "words",
    [
        "flip",
        "lyapunov --model compound --damping 0.1",
        "divergence --perturb 5",
        "energy-error --model spring",
        "state --model spherical --phi1 20",
    ],
)
def test_a_row_gives_its_pixel(words, precision):
    options = f"{words} {NUMERICS} --precision {precision}"
    run(f"map {options} --axes theta1,m2 --center 7,2 --span 360,2 --size 16x4 --theta2 100 -o a.npz")
    stored = np.load("a.npz")
    rows = rows_of(
        "theta1,m2\n" + "".join(f"{x},{y}\n" for y in stored["y"] for x in stored["x"]), f"{options} --theta2 100"
    )
    values = np.array([list(row.values())[2:-1] for row in rows], dtype=stored["values"].dtype)
    assert np.array_equal(values.ravel(), stored["values"].ravel())
    assert [row["status"] for row in rows] == list(stored["status_names"][stored["status"].ravel()])


def test_a_trace_can_be_taken_back_in():
    run("trace --theta1 120 --theta2 -10 --t-max 2 --every 1 -o trace.csv")
    run("run state --starts trace.csv --t-max 1 -o ends.csv")
    ends = table("ends.csv")
    for name in ("theta1_rad", "theta2_rad"):
        assert np.allclose(np.exp(1j * ends[f"final_{name}"][:-1]), np.exp(1j * ends[name][1:]), atol=1e-3)
    assert np.allclose(ends["final_omega2_rad_s"][:-1], ends["omega2_rad_s"][1:], atol=1e-2)


SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("theta", "THETA"),
        CLEAN.replace("\n", ",,\n,,,,,\n\n"),
        "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
        '"My" starts, theta1, and more\n\n' + CLEAN,
        "# " + CLEAN,
        SEMICOLONS,
        CLEAN.replace("1.5", '"1,5"').replace("120.5", '"120,5"').replace("80.25", '"80,25"').replace("0.5", '"0,5"'),
        "Parameters:,m1,m2\n" + CLEAN,
        "\ufeffsep=;\r\nStarts;;;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    ],
)
def test_a_table_as_people_save_it(saved):
    assert output_of(saved) == output_of(CLEAN)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("θ₁ (°)", "135"),
        ("Theta 1 [deg]", "135"),
        ("theta_1", "3pi/4"),
        ('"theta1\n(deg)"', "135"),
        ("theta1 (rad)", "2.356194490192345"),
    ],
)
def test_headings_as_people_write_them(heading, cell):
    (expected,), (row,) = rows_of("theta1,theta2\n135,150\n"), rows_of(f"{heading},theta2\n{cell},150\n")
    assert float(row["flip_s"]) == pytest.approx(float(expected["flip_s"]), rel=1e-9)


def test_a_single_column_with_decimal_commas():
    assert output_of("theta1\n120,5\n170\n") == output_of("theta1\n120.5\n170\n")


def test_numpy_savetxt_and_units_spelt_out():
    expected = rows_of("theta1,omega1,l1\n120,2,0.5\n")[0]["flip_s"]
    assert rows_of("# theta1 omega1 l1\n1.2e2 2 5e-1\n")[0]["flip_s"] == expected
    assert rows_of("theta1,ω₁ (rad·s⁻¹),L1 [metres]\n120,2,0.5\n")[0]["flip_s"] == expected


def test_a_row_that_names_quantities_is_no_header():
    assert [row["theta1"] for row in rows_of("theta1,varied,held\n120,m1,m2\n130,1,2\n")] == ["120", "130"]


def test_a_map_gives_its_centre_and_a_preset_its_pendulum():
    run("map state --size 4 --t-max 1 --axes theta1,m2 --center 0,5 --span 360,2 -o a.toml")
    assert output_of("theta1\n120\n", "--from a.toml") == output_of("theta1\n120\n", "state --t-max 1 --m2 5")
    assert output_of("m2\n2\n", "--preset fan") == output_of("m2\n2\n", "--theta1 150 --theta2 100")


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--t-max 9tau", "give seconds"), ("--model compound --com2 0.5 --inertia2 0.1", "l2 has no effect")],
)
def test_columns_that_do_not_fit_the_options(words, cause):
    Path("starts.csv").write_text("l1,l2\n1,2\n")
    assert cause in refusal(f"run --starts starts.csv {words}")


def test_a_small_table_tells_twins_apart_wherever_they_stand():
    first, _, twin = rows_of("theta1\n120\n10\n120.000001\n", "state")
    assert first == rows_of("theta1\n120\n", "state")[0]
    assert 0 < abs(float(first["final_theta1_rad"]) - float(twin["final_theta1_rad"])) < 1e-2


def test_other_columns_stay_text():
    kept = ["007", "1e5", "-3.5", 'say "hi", twice', "two\nlines", " padded ", "é θ", "", "1;2"]
    formulas = ["=1+1", "@SUM(A1)", "+A1", "-2+3", "-cmd|x"]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([["note", "theta1"], *([each, 100] for each in kept + formulas)])
    assert [row["note"] for row in rows_of(text.getvalue())] == kept + [f"'{each}" for each in formulas]


def test_its_own_output_can_be_run_again():
    assert list(rows_of(output_of(CLEAN))[0])[-4:] == ["flip_s", "status", "flip_s_2", "status_2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("120,10\n", "no column is named"),
        ("theta1\n", "no rows"),
        ("title\r\n\r\ntheta1,m2\r\n1,1\r\n\r\n2,abc\r\n", "row 6: m2 must be a finite number, got 'abc'"),
        ("theta1,m2\n1,0\n", "row 2: m2 must be positive"),
        ("theta1,m2\n1,1\nnan,1\n", "row 3: theta1 must be"),
        ("theta1,m2\n1\n", "row 2: m2 is empty"),
        ("theta1,m2\n1,5,1,5\n", "row 2: it has 4 cells"),
        ("theta1;m2\n1.000,5;1\n", "row 2: theta1 must be"),
        ('theta1,note\n1,"open\n2,b\n', "row 2 opens a quote"),
        ('theta1,note\n1,a\n2,5" pipe\n', "row 3 has a quote"),
        ("theta1,theta1_rad\n1,1\n", "two columns give theta1"),
        ("theta1,l1 (cm)\n1,1\n", "give it in m"),
        ("theta1,m2 (grams)\n1,1\n", "give it in kg"),
        ("m2,5\n\ntheta1\n1\n", "row 1 gives m2 above the header"),
        ("theta1\tm2\n1\t1,000\n1\t2.5\n", "row 3: '2.5' mixes"),
        ('theta1,m2\n1,"1,000"\n', "row 2: m2 must be"),
        ("theta1,phi1\n1,1\n", "the point model lacks"),
        ("theta1,t_max\n1,1\n", "give it as --t-max"),
        ("theta1,g\n1,1\n", "--g 3 has no effect"),
        ("theta1\n1\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, cause):
    Path("starts.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert cause in refusal("run flip --g 3 --starts starts.csv -o out.csv")
    assert os.listdir() == ["starts.csv"]


def test_the_starts_are_never_overwritten():
    Path("starts.csv").write_text(CLEAN)
    refusal("run flip --starts starts.csv -o ./starts.csv")
    assert Path("starts.csv").read_text() == CLEAN


def test_a_misspelt_column_is_pointed_out():
    Path("starts.csv").write_text("theta1,thetta2\n1,1\n")
    assert "did you mean theta2?" in run("run flip --starts starts.csv").stderr


def test_starts_come_through_a_pipe():
    assert run(f"run flip {NUMERICS} --starts -", input=CLEAN).stdout == output_of(CLEAN)


def test_the_plan_follows_the_hardest_row_and_the_closest_pair():
    def plan(*rows):
        Path("starts.csv").write_text("\n".join(["theta1,omega1", *["-100,0", "100,0"] * 5000, *rows]))
        return summary("run flip --t-max 10 --starts starts.csv -o out.csv")

    assert plan()["precision"] == "f32"
    assert plan("0,100")["dt"] < plan()["dt"] / 4
    assert plan("100.000001,0")["precision"] == "f64"


def test_a_long_table_streams():
    dice = np.random.default_rng(1)
    lines = "".join(f"{a:.6f},{b:.6f},n\n" for a, b in dice.uniform(-180, 180, (100_000, 2)))
    Path("starts.csv").write_text("theta1,theta2,note\n" + lines * 40)
    words = [PENDULA, *"run state --t-max 0.01 --backend cpu --starts starts.csv -o out.csv".split()]
    kilobytes = subprocess.run(["time", "-f", "%M", *words], capture_output=True, check=True).stderr.split()[-1]
    assert int(kilobytes) < 500_000
    out = Path("out.csv").read_text().splitlines()
    assert len(out) == 4_000_001 and out[1:100_001] == out[-100_000:] == out[2_000_001:2_100_001]
