"""Floats to and from decimal text, exactly, in compiled code."""
