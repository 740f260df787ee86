"""How `moapy.core.compiled` is carried out on Numba. Nothing outside this package imports Numba."""
