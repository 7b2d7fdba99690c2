"""The checks that a change must pass, and the summary of how they went."""

import subprocess
import time
from dataclasses import dataclass, field

import environment


@dataclass(frozen=True)
class Check:
    """A run of `python -m` with these arguments, from the top of the checkout."""

    title: str
    args: list[str]
    variables: dict[str, str] = field(default_factory=dict)


def static_checks() -> list[Check]:
    return [
        Check("ruff check", ["ruff", "check"]),
        Check("ruff format", ["ruff", "format", "--check"]),
        Check("mypy (laptop)", ["mypy"], {"MYPYPATH": ""}),
        *map(_firmware_check, environment.STUB_PACKAGES),
    ]


def pytest_check(args: list[str]) -> Check:
    # The last -n wins, so the caller can choose another number of workers.
    # Without cached bytecode, each command that a test starts would compile dicetower afresh.
    return Check("pytest", ["pytest", "-n", "2", *args], {"PYTHONDONTWRITEBYTECODE": ""})


def for_tests(args: list[str]) -> list[Check]:
    """Returns every check, or with --quick only the tests that are not marked as slow."""
    if "--quick" in args:
        return [pytest_check(["-m", "not slow", *(arg for arg in args if arg != "--quick")])]
    return [*static_checks(), pytest_check(args)]


def run(checks: list[Check]) -> int:
    """Run every check, whatever became of those before it, and return an exit status."""
    lines = []
    failures = 0
    for check in checks:
        print(f"\n== {check.title}", flush=True)
        started = time.monotonic()
        status = subprocess.call(
            [str(environment.program("python")), "-m", *check.args],
            cwd=environment.ROOT,
            env=environment.variables() | check.variables,
        )
        failures += status != 0
        verdict = "FAILED" if status else "ok"
        lines.append(f"{verdict:8}{check.title:16}{time.monotonic() - started:6.1f} s")
    print("\n== Summary", *lines, sep="\n")
    return 1 if failures else 0


def _firmware_check(board: str) -> Check:
    stubs = str(environment.stubs_folder(board))
    args = ["mypy", "--config-file", "tools/mypy-firmware.ini", "--custom-typeshed-dir", stubs]
    # With one cache between them, each run would throw away the work of the last.
    cache = ["--cache-dir", f".mypy_cache/{board}"]
    return Check(f"mypy ({board})", [*args, *cache], {"MYPYPATH": stubs})
