"""Files as earlier releases wrote them must keep opening whole. Never regenerate them; add new ones."""

import numpy as np
import pytest
from conftest import ROOT, run
from PIL import Image

STORED = ROOT / "tests/stored"


@pytest.mark.parametrize(
    "command, name",
    [
        ("map --from", "format-1.png"),
        ("map --from", "format-1.toml"),
        ("map --from", "format-1.zarr"),
        ("paint", "format-1.zarr"),
    ],
)
def test_format_1_gives_its_picture(command, name):
    run(command, STORED / name, "-o", "a.png")
    assert np.array_equal(Image.open("a.png"), Image.open(STORED / "format-1.png"))
