"""Learners in plain Python: a researcher's own, and those of River and scikit-learn."""
