"""The command line against values from an independent integrator."""

import json

import numpy as np
import pytest
from conftest import ROOT, run, table

FOLDER = ROOT / "tests/reference"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference(case):
    truth = table(FOLDER / case["data"])
    words = [word.replace("{cases}", str(FOLDER)) for word in case["args"]]
    if case["args"][0] == "trace":
        run(*words, "-o", "out.csv")
        got = table("out.csv")
        for column in truth.dtype.names:
            np.testing.assert_allclose(got[column], truth[column], rtol=0, atol=case["abs"])
        return

    run(*words, "-o", "out.npy")
    got = np.load("out.npy")
    assert got.shape == (truth["row"][-1] + 1, truth["col"][-1] + 1)
    assert not np.isnan(got).any()
    right = np.isclose(got.ravel(), truth["value"], rtol=case.get("rel", 0), atol=case["abs"])
    assert right[(truth["steady"] == 1) | case.get("every_pixel", False)].mean() >= case["share"]
