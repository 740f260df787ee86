"""The objects of compiled classes, as Numba structs."""

from functools import cache
from importlib import import_module
from typing import Any

import numba
from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.experimental import structref
from numba.extending import intrinsic

from moapy.core.compiled import Compiled, Kernel
from moapy.core.jit.cache import digest, source_digest
from moapy.core.jit.entries import cached_entry

_CLASSES: dict[str, type] = {}


@structref.register
class StructType(types.StructRef):
    def __init__(self, python_class: type, fields: tuple[tuple[str, Any], ...]) -> None:
        super().__init__(fields)
        # The name is part of every cache key, so an edit to the class recompiles whatever is given one.
        module = python_class.__module__
        self.name = f"{python_class.__name__}_{digest(module, source_digest(module), fields)}"
        _CLASSES[self.name] = python_class  # kept apart, since the type is pickled into the cache

    @property
    def python_class(self) -> type:
        return _CLASSES[self.name]


structref.define_boxing(StructType, Compiled)


@infer_getattr
class _Methods(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        member = getattr(struct.python_class, name, None)
        if isinstance(member, Kernel):
            return import_module("moapy.core.jit.calls").method_type(member, struct)
        return None


@intrinsic
def _fill(typing_context: Any, struct: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        payload = structref._Utils(context, builder, struct).get_data_struct(arguments[0])
        for index, (name, typ) in enumerate(struct.field_dict.items()):
            value = builder.extract_value(arguments[1], index)
            if isinstance(typ, types.List):  # it outlives the Python list that it was made from
                items = context.make_helper(builder, typ, value)
                items.parent = items.parent.type(None)
                value = items._getvalue()
            context.nrt.incref(builder, typ, value)
            setattr(payload, name, value)
        return context.get_dummy_value()

    return types.none(struct, values), emit


@intrinsic
def _values(typing_context: Any, struct: Any) -> Any:
    values = types.Tuple(list(struct.field_dict.values()))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        payload = structref._Utils(context, builder, struct).get_data_struct(arguments[0])
        result = context.make_tuple(builder, values, [getattr(payload, name) for name in struct.field_dict])
        context.nrt.incref(builder, values, result)
        return result

    return values(struct), emit


def _construct(struct: Any, values: Any) -> Any:
    instance = structref.new(struct)
    _fill(instance, values)
    return instance


def _read(instance: Any) -> Any:
    return _values(instance)


_construct_entry = cached_entry(_construct, "construct", __name__)
_read_entry = cached_entry(_read, "read", __name__)


def _field_type(value: object) -> Any:
    return types.List(numba.typeof(value[0])) if isinstance(value, list) else numba.typeof(value)


@cache
def _constructor(python_class: type, fields: tuple[tuple[str, Any], ...]) -> tuple[StructType, Any]:
    struct = StructType(python_class, fields)
    return struct, _construct_entry.compile((types.TypeRef(struct), types.Tuple([typ for _, typ in fields])))


def freeze(python_class: type, values: dict[str, Any]) -> Compiled:
    """Return a compiled object of the class, with these fields."""
    struct, construct = _constructor(python_class, tuple((name, _field_type(value)) for name, value in values.items()))
    return construct(struct, tuple(values.values()))


def fields_of(instance: Compiled) -> dict[str, Any]:
    return dict(zip(instance._numba_type_.field_dict, _read_entry(instance), strict=True))
