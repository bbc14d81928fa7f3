"""Gives each test an empty folder to work in and a home with only DINOv2 and SAM, and prints the results as TAP for meson."""
import itertools
from pathlib import Path

import pytest
from support import cli

numbers = itertools.count(1)


@pytest.fixture(scope="session")
def dinov2() -> Path:
    return Path(cli("models folder").stdout.strip()) / "dinov2-small"


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch, dinov2: Path) -> None:
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "RELIEVO_MODELS"):
        monkeypatch.setenv(name, str(home))
    (home / "dinov2-small").symlink_to(dinov2)
    (home / "sam2.1-hiera-tiny").symlink_to(dinov2.with_name("sam2.1-hiera-tiny"))
    # libvips logs what it has got past in a file as a warning.
    monkeypatch.setenv("G_DEBUG", "fatal-criticals")
    monkeypatch.chdir(tmp_path)


def report_line(report: pytest.TestReport | pytest.CollectReport) -> None:
    print(f"{'ok' if report.passed else 'not ok'} {next(numbers)} {report.nodeid}", flush=True)
    for line in report.longreprtext.splitlines():
        print(f"# {line}")


def pytest_configure(config: pytest.Config) -> None:
    # The terminal reporter, which is turned off, would have declared these.
    config.option.verbose = 0


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        report_line(report)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call" or report.failed:
        report_line(report)


def pytest_sessionfinish() -> None:
    print(f"1..{next(numbers) - 1}")
