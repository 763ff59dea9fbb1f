import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("fuzz", settings.get_profile("quick"), max_examples=1000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
os.environ["PYTHONIOENCODING"] = "utf-8"  # as the tests read what their subprocesses print


@pytest.fixture(scope="session")
def data():
    """The real corpora; tests that ask for them are skipped where they are absent."""
    folder = Path(os.environ.get("DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("set DATA to the folder of corpora")
    return folder
