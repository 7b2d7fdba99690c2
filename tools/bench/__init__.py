"""The benchmarks. Each module's `measure` yields its lines of docs/reference/speed.md."""
