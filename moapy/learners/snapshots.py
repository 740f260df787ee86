"""A model as it is at one moment."""

from moapy.core.compiled import allocates, clone
from moapy.learners.model import Model


@allocates
def copy_of(model: Model) -> Model:
    return clone(model)
