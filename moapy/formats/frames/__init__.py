"""NumPy arrays and data frames (pandas, Polars, Arrow, or a dict of columns) as rows of numbers."""
