import os
from pathlib import Path

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds enron/ and tables/. That data is not ours to ship."""
    folder = Path(os.environ.get("FOLDWISE_DATA", "absent"))
    if not (folder / "enron").is_dir():
        pytest.skip("needs the real data: set FOLDWISE_DATA to the folder that holds enron/ and tables/")
    return folder.resolve()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FOLDWISE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here: {report.longrepr}"
    return report
