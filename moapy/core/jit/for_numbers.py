"""The primitives on words and on lanes."""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from moapy.core.jit.primitives import emits
from moapy.core.lanes import WIDTH

_DOUBLE, _INDEX, _WORD = ir.DoubleType(), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_DOUBLE, WIDTH)


class _VectorType(types.Type):
    def __init__(self, name: str, element: Any) -> None:
        super().__init__(name)
        self.element = element


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, typ: _VectorType) -> None:
        super().__init__(manager, typ, ir.VectorType(typ.element, WIDTH))


LANES, MASK = _VectorType("lanes", _DOUBLE), _VectorType("mask", ir.IntType(1))


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    signature = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@emits
def swap_if(_: Any, cells: Any, index: Any, expected: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, cells, arguments[0], arguments[1], 1)
        return builder.extract_value(builder.cmpxchg(address, arguments[2], arguments[3], "seq_cst", "seq_cst"), 0)

    return types.int64(cells, types.int64, types.int64, types.int64), emit


@emits
def bits_of(_: Any, value: Any) -> Any:
    return types.int64(types.float64), lambda context, builder, sig, args: builder.bitcast(args[0], _WORD)


@emits
def from_bits(_: Any, bits: Any) -> Any:
    return types.float64(types.int64), lambda context, builder, sig, args: builder.bitcast(args[0], _DOUBLE)


@emits
def leading_zeros(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, sig, args: builder.ctlz(args[0], cgutils.false_bit)


@emits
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


@emits
def splat(_: Any, value: Any) -> Any:
    return LANES(types.float64), lambda context, builder, sig, args: _pack(builder, [args[0]] * WIDTH)


@emits
def with_lane(_: Any, lanes: Any, lane: Any, value: Any) -> Any:
    return LANES(LANES, types.int64, types.float64), lambda context, builder, sig, args: builder.select(
        builder.fcmp_ordered(
            "==", _VECTOR(list(map(float, range(WIDTH)))), _as_vector(context, builder, types.int64, args[1])
        ),
        _pack(builder, [args[2]] * WIDTH),
        args[0],
    )


@emits
def bits_as_exponent(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(_WORD, WIDTH)
        return builder.bitcast(builder.shl(builder.bitcast(arguments[0], words), words([52] * WIDTH)), _VECTOR)

    return LANES(LANES), emit


@emits
def load(_: Any, row: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, row, arguments[0], arguments[1], WIDTH)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return LANES(row, types.int64), emit


@emits
def store(_: Any, row: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, row, arguments[0], arguments[1], WIDTH)
        builder.store(arguments[2], builder.bitcast(address, _VECTOR.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(row, types.int64, LANES), emit


@emits
def gather(_: Any, row: Any, positions: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = _address(context, builder, positions, arguments[1], arguments[2], WIDTH)
        indices = [builder.load(builder.gep(first, [_WORD(lane)])) for lane in range(WIDTH)]
        return _pack(builder, [builder.load(_address(context, builder, row, arguments[0], i, 1)) for i in indices])

    return LANES(row, positions, types.int64), emit


@emits
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(
            *(_as_vector(context, builder, *pair) for pair in zip(signature.args, arguments, strict=True))
        )

    return LANES(MASK, chosen, otherwise), emit


@emits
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


@emits
def first_lane(_: Any, lanes: Any) -> Any:
    return types.float64(LANES), lambda context, builder, sig, args: builder.extract_element(args[0], _INDEX(0))


@emits
def lane_sum(_: Any, lanes: Any) -> Any:
    return types.float64(LANES), _reduction("fadd")


@emits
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
