"""A seeded simulation of three handhelds and a laptop, with faults in links, flash and database."""
