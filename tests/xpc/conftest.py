"""Which tests run here, and what the last lines say of those that do not."""

from collections import Counter

import pytest

import support


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the long tests too")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if not item.get_closest_marker("full")]
    for item in items:
        if item.get_closest_marker("gem5") and not support.GEM5:
            item.add_marker(pytest.mark.skip(reason="no gem5 is known (see `xpc setup --gem5`)"))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test writes into the checkout, or sees or changes the user's stored gem5."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XPC_CONFIG", str(tmp_path / "config"))
    monkeypatch.delenv("GEM5", raising=False)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if not reporter or hasattr(config, "workerinput"):
        return
    skipped = Counter(report.longrepr[2] for report in reporter.stats.get("skipped", []))
    for reason, count in skipped.items():
        reporter.write_line(f"{count} tests were SKIPPED: {reason.removeprefix('Skipped: ')}")
    if support.GEM5:
        ran = sum("gem5" in report.keywords for report in reporter.stats.get("passed", []))
        reporter.write_line(f"{ran} tests passed on the gem5 at {support.GEM5}")
