"""Makes `python -m dicetower` the same as `dicetower`."""

from dicetower.cli.main import main

main()
