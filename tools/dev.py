"""usage: python3 tools/dev.py COMMAND

  demo [ARGS]        open the tracker with a simulated handheld; ARGS go to `dicetower demo`
  test [ARGS]        run ruff, mypy and pytest; ARGS go to pytest (-n0 for a single process)
  test --quick       run only the tests that are not marked as slow, in under a minute
  lint               run ruff and mypy
  heap [--seeds N]   find the least heap in which the handheld gets through an evening
  run SCRIPT [ARGS]  run a Python script in the development environment

Each command first sets up what it needs, in .venv and .tools.
"""

# Old Pythons must get as far as the message about their age, so this file has no new syntax
# and imports its neighbours late.
import sys

OLDEST_PYTHON = (3, 11)
INTERRUPTED = 130


def main(argv: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        version = sys.version.split()[0]
        print(f"dicetower needs Python 3.11 or later, and this is {version}.", file=sys.stderr)
        return 1

    from pathlib import Path

    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # For tests.support.
    from environment import SetupError

    try:
        return _dispatch(argv[0] if argv else "", argv[1:])
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _dispatch(command: str, args: "list[str]") -> int:
    import checks
    import environment

    if command == "demo":
        environment.install_runtime()
        return environment.hand_over("dicetower", ["demo", *args])
    if command == "test":
        environment.install_development()
        environment.install_stubs()
        environment.install_micropython()
        return checks.run(checks.for_tests(args))
    if command == "lint" and not args:
        environment.install_development()
        environment.install_stubs()
        return checks.run(checks.static_checks())
    if command == "heap":
        command, args = "run", [str(environment.ROOT / "tools" / "heap.py"), *args]
    if command == "run" and args:
        environment.install_development()
        environment.install_micropython()
        return environment.hand_over("python", args)
    if command in ("-h", "--help", "help"):
        print(__doc__, end="")
        return 0
    print(__doc__, end="", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
