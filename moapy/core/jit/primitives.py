"""The LLVM code behind each `@primitive`."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.listobj import ListInstance
from numba.experimental import structref
from numba.experimental.jitclass.base import imp_dtor
from numba.extending import intrinsic, lower_builtin, models, register_model
from numba.np import arrayobj

from moapy.core.lanes import WIDTH

_DOUBLE, _INDEX, _WORD = ir.DoubleType(), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_DOUBLE, WIDTH)
_PRIMITIVES: dict[str, Any] = {}


class _VectorType(types.Type):
    def __init__(self, name: str, element: Any) -> None:
        super().__init__(name)
        self.element = element


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, typ: _VectorType) -> None:
        super().__init__(manager, typ, ir.VectorType(typ.element, WIDTH))


LANES, MASK = _VectorType("lanes", _DOUBLE), _VectorType("mask", ir.IntType(1))


def function_type(name: str) -> Any:
    cpu_target.typing_context.refresh()  # this module is first imported in the middle of a compilation
    cpu_target.target_context.refresh()
    return cpu_target.typing_context.resolve_value_type(_PRIMITIVES[name])


def _primitive(declaration: Callable[..., Any]) -> None:
    _PRIMITIVES[declaration.__name__] = intrinsic(declaration)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    signature = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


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
        sizes = [_size(context, builder, field, getattr(payload, name)) for name, field in typ.field_dict.items()]
        return reduce(builder.add, sizes, _WORD(0))
    return _WORD(8)


@_primitive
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


@_primitive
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


@_primitive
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


@_primitive
def clear_period_counts(_: Any, instance: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _clear_counts(context, builder, instance, arguments[0])
        return context.get_dummy_value()

    return types.none(instance), emit


@_primitive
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


@_primitive
def broadcast(_: Any, instance: Any, method: Any, argument: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _tell(context, builder, instance, arguments[0], method.literal_value, (argument, arguments[2]))
        return context.get_dummy_value()

    return (types.none(instance, method, argument), emit) if isinstance(method, types.StringLiteral) else None


@_primitive
def swap_if(_: Any, cells: Any, index: Any, expected: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, cells, arguments[0], arguments[1], 1)
        return builder.extract_value(builder.cmpxchg(address, arguments[2], arguments[3], "seq_cst", "seq_cst"), 0)

    return types.int64(cells, types.int64, types.int64, types.int64), emit


@_primitive
def bits_of(_: Any, value: Any) -> Any:
    return types.int64(types.float64), lambda context, builder, sig, args: builder.bitcast(args[0], _WORD)


@_primitive
def from_bits(_: Any, bits: Any) -> Any:
    return types.float64(types.int64), lambda context, builder, sig, args: builder.bitcast(args[0], _DOUBLE)


@_primitive
def leading_zeros(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, sig, args: builder.ctlz(args[0], cgutils.false_bit)


@_primitive
def multiply_high(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), _WORD)

    return types.uint64(types.uint64, types.uint64), emit


def _pack(builder: Any, elements: list[Any]) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane, element in enumerate(elements):
        vector = builder.insert_element(vector, element, _INDEX(lane))
    return vector


def _as_vector(context: Any, builder: Any, typ: Any, value: Any) -> Any:
    if isinstance(typ, _VectorType):
        return value
    return _pack(builder, [context.cast(builder, value, typ, types.float64)] * WIDTH)


def _address(context: Any, builder: Any, typ: Any, value: Any, index: Any, count: int) -> Any:
    """Return a pointer to `count` elements of a contiguous one-dimensional array."""
    if typ.ndim != 1 or not typ.is_contig:
        raise numba.TypingError("lanes need a contiguous row")
    array = context.make_array(typ)(context, builder, value)
    if numba.config.BOUNDSCHECK:
        for position in (index, builder.add(index, _WORD(count - 1))):
            cgutils.do_boundscheck(context, builder, position, builder.extract_value(array.shape, 0))
    return builder.gep(array.data, [index])


@_primitive
def splat(_: Any, value: Any) -> Any:
    return LANES(types.float64), lambda context, builder, sig, args: _pack(builder, [args[0]] * WIDTH)


@_primitive
def with_lane(_: Any, lanes: Any, lane: Any, value: Any) -> Any:
    return LANES(LANES, types.int64, types.float64), lambda context, builder, sig, args: builder.select(
        builder.fcmp_ordered(
            "==", _VECTOR(list(map(float, range(WIDTH)))), _as_vector(context, builder, types.int64, args[1])
        ),
        _pack(builder, [args[2]] * WIDTH),
        args[0],
    )


@_primitive
def bits_as_exponent(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(_WORD, WIDTH)
        return builder.bitcast(builder.shl(builder.bitcast(arguments[0], words), words([52] * WIDTH)), _VECTOR)

    return LANES(LANES), emit


@_primitive
def load(_: Any, row: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, row, arguments[0], arguments[1], WIDTH)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return LANES(row, types.int64), emit


@_primitive
def store(_: Any, row: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, row, arguments[0], arguments[1], WIDTH)
        builder.store(arguments[2], builder.bitcast(address, _VECTOR.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(row, types.int64, LANES), emit


@_primitive
def gather(_: Any, row: Any, positions: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = _address(context, builder, positions, arguments[1], arguments[2], WIDTH)
        indices = [builder.load(builder.gep(first, [_WORD(lane)])) for lane in range(WIDTH)]
        return _pack(builder, [builder.load(_address(context, builder, row, arguments[0], i, 1)) for i in indices])

    return LANES(row, positions, types.int64), emit


@_primitive
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(
            *(_as_vector(context, builder, *pair) for pair in zip(signature.args, arguments, strict=True))
        )

    return LANES(MASK, chosen, otherwise), emit


@_primitive
def sqrt(_: Any, lanes: Any) -> Any:
    return LANES(LANES), lambda context, builder, sig, args: _call(builder, f"llvm.sqrt.v{WIDTH}f64", args[0])


def _reduction(instruction: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        combine = getattr(builder, instruction)
        elements = [builder.extract_element(arguments[0], _INDEX(lane)) for lane in range(WIDTH)]
        while half := len(elements) // 2:
            elements = list(map(combine, elements[:half], elements[half:]))
        return elements[0]

    return emit


@_primitive
def lane_sum(_: Any, lanes: Any) -> Any:
    return types.float64(LANES), _reduction("fadd")


@_primitive
def lane_product(_: Any, lanes: Any) -> Any:
    return types.float64(LANES), _reduction("fmul")


def _define_operator(function: Any, operand: Any, result: Any, instruction: Callable[..., Any]) -> None:
    """Define a binary operator on vectors. A number on either side stands in every lane."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            fits = operand in arguments and all(a == operand or isinstance(a, types.Number) for a in arguments)
            return result(*arguments) if fits else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(signature.args, arguments, strict=True)
        return instruction(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    for left, right in ((operand, operand), (operand, types.Number), (types.Number, operand)):
        lower_builtin(function, left, right)(emit)


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define_operator(_function, LANES, LANES, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _define_operator(getattr(operator, _name), LANES, MASK, _comparison(_symbol))
_define_operator(operator.and_, MASK, MASK, ir.IRBuilder.and_)
