"""The tests. This is a package so that `tests.support` can be imported from anywhere."""
