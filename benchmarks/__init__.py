"""Times moapy, MOA and River on the same work, in one run. See docs/speed.md."""
