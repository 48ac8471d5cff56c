import gc
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from command import run_command
from hypothesis import HealthCheck, settings
from systems import IS_WINE

ROOT = Path(__file__).parent.parent
OPTIONAL = {"dask", "distributed", "gymnasium", "minari", "minigrid", "PIL", "playwright"}  # wheels are tested without

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.register_profile("sanitized", settings.get_profile("seeded"), max_examples=100)  # each takes far longer
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

if IS_WINE:  # Wine 8 has no CopyFile2, and shutil can do without it
    vars(sys.modules["_winapi"]).pop("CopyFile2", None)


@contextmanager
def skipped_without_optional_packages():
    try:
        yield
    except (ModuleNotFoundError, pytest.Collector.CollectError) as error:
        cause = error if isinstance(error, ModuleNotFoundError) else error.__cause__
        if isinstance(cause, ModuleNotFoundError) and cause.name in OPTIONAL:
            pytest.skip(f"{cause.name} is not installed")
        raise


class Module(pytest.Module):
    def collect(self):
        with skipped_without_optional_packages():
            return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return Module.from_parent(parent, path=module_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    with skipped_without_optional_packages():
        return (yield)


pytest_runtest_call = pytest_runtest_setup


def pytest_collection_finish():
    """The garbage collector need not go through the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def shared():
    """Other people's levels, which are kept beside the checkout and not in it."""
    folder = ROOT.parent / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("the third-party levels are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture
def run(tmp_path):
    """Runs the command in an empty folder, as a user would. `stdin` is text or bytes; the output is text."""

    def run(*words, stdin=b"", **options):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = run_command(list(map(str, words)), stdin, **{"cwd": tmp_path, **options})
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        return done

    return run
