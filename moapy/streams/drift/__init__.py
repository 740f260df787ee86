"""Streams that pass from one stream to another."""
