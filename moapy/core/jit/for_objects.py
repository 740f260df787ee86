"""The primitives on whole objects, arrays and lists."""

from functools import reduce
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.listobj import ListInstance
from numba.experimental import structref
from numba.experimental.jitclass.base import imp_dtor
from numba.np import arrayobj

from moapy.core.jit.primitives import emits
from moapy.core.state import declaration_of

_WORD = ir.IntType(64)


def _size(context: Any, builder: Any, typ: Any, value: Any) -> Any:
    if isinstance(typ, types.Array):
        array = context.make_array(typ)(context, builder, value)
        return builder.mul(array.nitems, array.itemsize)
    if isinstance(typ, types.List):
        items, size = ListInstance(context, builder, typ, value), cgutils.alloca_once_value(builder, _WORD(0))
        with cgutils.for_range(builder, items.size) as loop:
            builder.store(
                builder.add(builder.load(size), _size(context, builder, typ.dtype, items.getitem(loop.index))), size
            )
        return builder.load(size)
    if isinstance(typ, types.StructRef):
        payload = structref._Utils(context, builder, typ).get_data_struct(value)
        left_out = declaration_of(typ.python_class).growing_scratch
        fields = ((name, field) for name, field in typ.field_dict.items() if name not in left_out)
        sizes = [_size(context, builder, field, getattr(payload, name)) for name, field in fields]
        return reduce(builder.add, sizes, _WORD(0))
    return _WORD(8)


@emits
def bytes_held(_: Any, instance: Any) -> Any:
    return types.int64(instance), lambda context, builder, sig, args: _size(context, builder, instance, args[0])


def _copy_array(context: Any, builder: Any, typ: Any, value: Any, rows: Any = None) -> Any:
    """With more rows, the new ones are 0."""
    if typ.layout != "C":
        raise numba.TypingError("only a contiguous array can be copied")
    array = context.make_array(typ)(context, builder, value)
    length, *rest = cgutils.unpack_tuple(builder, array.shape)
    copy = arrayobj._empty_nd_impl(context, builder, typ, [length if rows is None else rows, *rest])
    cgutils.raw_memcpy(builder, copy.data, array.data, array.nitems, array.itemsize)
    added = builder.mul(builder.sub(copy.nitems, array.nitems), array.itemsize)
    cgutils.memset(builder, builder.gep(copy.data, [array.nitems]), added, 0)
    return copy._getvalue()


@emits
def lengthened(_: Any, array: Any, rows: Any) -> Any:
    return array(array, types.int64), lambda context, builder, sig, args: _copy_array(context, builder, array, *args)


def _copy(context: Any, builder: Any, typ: Any, value: Any) -> Any:
    if isinstance(typ, types.Array):
        return _copy_array(context, builder, typ, value)
    if isinstance(typ, types.List):
        items = ListInstance(context, builder, typ, value)
        copy = ListInstance.allocate(context, builder, typ, items.size)
        copy.size = items.size
        with cgutils.for_range(builder, items.size) as loop:
            copy.inititem(loop.index, _copy(context, builder, typ.dtype, items.getitem(loop.index)), incref=False)
        return copy.value
    if isinstance(typ, types.StructRef):
        structs = structref._Utils(context, builder, typ)
        size = context.get_abi_sizeof(context.get_value_type(typ.get_data_type()))
        meminfo = context.nrt.meminfo_alloc_dtor(builder, _WORD(size), imp_dtor(context, builder.module, typ))
        copy = structs.new_struct_ref(meminfo)._getvalue()
        source, target = structs.get_data_struct(value), structs.get_data_struct(copy)
        for name, field in typ.field_dict.items():
            setattr(target, name, _copy(context, builder, field, getattr(source, name)))
        return copy
    return value


@emits
def clone(_: Any, original: Any) -> Any:
    return original(original), lambda context, builder, sig, args: _copy(context, builder, original, args[0])


def _clear_counts(context: Any, builder: Any, typ: Any, value: Any) -> None:
    if isinstance(typ, types.List):
        items = ListInstance(context, builder, typ, value)
        with cgutils.for_range(builder, items.size) as loop:
            _clear_counts(context, builder, typ.dtype, items.getitem(loop.index))
    elif isinstance(typ, types.StructRef):
        payload = structref._Utils(context, builder, typ).get_data_struct(value)
        for name, field in typ.field_dict.items():
            if name in typ.python_class.period_counts:
                setattr(payload, name, context.get_constant_null(field))
            _clear_counts(context, builder, field, getattr(payload, name))


@emits
def clear_period_counts(_: Any, instance: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _clear_counts(context, builder, instance, arguments[0])
        return context.get_dummy_value()

    return types.none(instance), emit


@emits
def exchange(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        payload = context.get_value_type(first.get_data_type())
        structs = structref._Utils(context, builder, first)
        left, right = (structs.get_data_pointer(argument) for argument in arguments)
        spare, size = cgutils.alloca_once(builder, payload), _WORD(context.get_abi_sizeof(payload))
        for target, source in ((spare, left), (left, right), (right, spare)):
            cgutils.raw_memcpy(builder, target, source, size, 1)  # which, unlike a store, may overlap any field
        return context.get_dummy_value()

    return types.none(first, first), emit


def _tell(context: Any, builder: Any, typ: Any, value: Any, method: str, news: tuple[Any, Any]) -> None:
    if isinstance(typ, types.List):
        items = ListInstance(context, builder, typ, value)
        with cgutils.for_range(builder, items.size) as loop:
            _tell(context, builder, typ.dtype, items.getitem(loop.index), method, news)
    elif isinstance(typ, types.StructRef) and hasattr(typ.python_class, method):
        function = getattr(typ.python_class, method)._numba_type_
        signature = function.get_call_type(context.typing_context, (typ, news[0]), {})
        context.get_function(function, signature)(builder, (value, news[1]))
    elif isinstance(typ, types.StructRef):
        payload = structref._Utils(context, builder, typ).get_data_struct(value)
        for name, field in typ.field_dict.items():
            _tell(context, builder, field, getattr(payload, name), method, news)


@emits
def broadcast(_: Any, instance: Any, method: Any, argument: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _tell(context, builder, instance, arguments[0], method.literal_value, (argument, arguments[2]))
        return context.get_dummy_value()

    return (types.none(instance, method, argument), emit) if isinstance(method, types.StringLiteral) else None
