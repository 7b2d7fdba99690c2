"""Seeds each Python that a test starts. Python loads this from PYTHONPATH as it starts."""

import seeded_bytes

seeded_bytes.install()
