"""Carrying out many runs, on this machine or on a cluster, and keeping each result as it comes."""
