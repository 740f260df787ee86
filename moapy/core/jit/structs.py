"""The objects of compiled classes, as Numba structs."""

from functools import cache
from importlib import import_module
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, errors, imputils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.experimental import structref
from numba.extending import intrinsic, lower_getattr_generic, lower_setattr_generic, models, register_model

from moapy.core.compiled import Compiled, Kernel
from moapy.core.jit.aliasing import tag
from moapy.core.jit.cache import digest, source_digest
from moapy.core.jit.entries import cached_entry

_CLASSES: dict[str, type] = {}
_ARRAY_TYPES: dict[object, Any] = {}
_MEMINFO_DATA_WORD = 3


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


register_model(StructType)(models.StructRefModel)
structref.define_boxing(StructType, Compiled)


@infer_getattr
class _Members(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        member = getattr(struct.python_class, name, None)
        if isinstance(member, Kernel):
            return import_module("moapy.core.jit.calls").method_type(member, struct)
        if name not in struct.field_dict:
            advice = "A field is set in __init__, which starts with super().__init__()"
            raise errors.TypingError(f"{struct.python_class.__name__} has no field or method {name}. {advice}")
        return struct.field_dict[name]


def _field_address(context: Any, builder: Any, struct: StructType, instance: Any, name: str) -> Any:
    payload = context.data_model_manager[struct.get_data_type()].get_value_type()
    meminfo = builder.bitcast(builder.extract_value(instance, 0), payload.as_pointer().as_pointer())
    data = tag(builder.load(cgutils.gep(builder, meminfo, _MEMINFO_DATA_WORD)), "meminfo")
    for fact, value in (("dereferenceable", context.get_abi_sizeof(payload)), ("align", 8)):
        data.set_metadata(fact, builder.module.add_metadata([cgutils.intp_t(value)]))
    data.set_metadata("noundef", builder.module.add_metadata([]))
    return cgutils.gep_inbounds(builder, data, 0, list(struct.field_dict).index(name))


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, instance: Any, name: str) -> Any:
    value = tag(builder.load(_field_address(context, builder, struct, instance, name)), f"{struct}.{name}")
    return imputils.impl_ret_borrowed(context, builder, struct.field_dict[name], value)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    struct, typ = signature.args[0], signature.args[0].field_dict[name]
    address = _field_address(context, builder, struct, arguments[0], name)
    value = context.cast(builder, arguments[1], signature.args[1], typ)
    if context.data_model_manager[typ].contains_nrt_meminfo():
        context.nrt.incref(builder, typ, value)
        context.nrt.decref(builder, typ, builder.load(address))
    tag(builder.store(value, address), f"{struct}.{name}")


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


def _field_type(name: str, value: object) -> Any:
    if type(value) is np.ndarray:  # Numba takes longer to name its type than the whole object takes to build
        kind = value.dtype, value.ndim, value.flags.c_contiguous, value.flags.f_contiguous, value.flags.writeable
        return _ARRAY_TYPES.get(kind) or _ARRAY_TYPES.setdefault(kind, numba.typeof(value))
    try:
        return types.List(numba.typeof(value[0])) if isinstance(value, list) else numba.typeof(value)
    except (ValueError, IndexError):
        raise TypeError(f"the field {name} must be a number, an array, a compiled object or a list of some") from None


_struct_type = cache(StructType)


@cache
def _constructor(struct: StructType) -> Any:
    return _construct_entry.compile((types.TypeRef(struct), types.Tuple(list(struct.field_dict.values()))))


def assemble(struct: StructType, values: tuple[Any, ...]) -> Compiled:
    return _constructor(struct)(struct, values)


def freeze(python_class: type, values: dict[str, Any]) -> Compiled:
    """Return a compiled object of the class, with these fields."""
    struct = _struct_type(python_class, tuple((name, _field_type(name, value)) for name, value in values.items()))
    return assemble(struct, tuple(values.values()))


def fields_of(instance: Compiled) -> dict[str, Any]:
    return dict(zip(instance._numba_type_.field_dict, _read_entry(instance), strict=True))
