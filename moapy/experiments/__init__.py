"""Runs that are kept: the store, and what fills it and reads it."""
