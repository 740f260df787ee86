"""Calls from compiled code to a kernel or a method."""

import inspect
from functools import cache
from typing import Any

from numba.core import compiler, errors, imputils, targetconfig, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.runtime.context import NRTContext
from numba.core.typing.templates import AbstractTemplate

from moapy.core.compiled import Kernel
from moapy.core.jit.aliasing import tag_elements
from moapy.core.jit.mistakes import NEEDS_ALLOCATES, explaining, require_no_lost_fraction, require_no_lost_result


class _Borrowing(NRTContext):
    """Numba's runtime, switched off except for finding the items of a list."""

    def meminfo_data(self, builder: Any, meminfo: Any) -> Any:
        return NRTContext(self._context, True).meminfo_data(builder, meminfo)

    def _require_nrt(self) -> None:
        raise errors.NumbaRuntimeError(NEEDS_ALLOCATES)


class _Compiler(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if not self.state.flags.nrt:
            self.state.targetctx.nrt = _Borrowing(self.state.targetctx, False)


class _InnerLibrary(JITCodeLibrary):
    """Code that only ever runs linked into an entry, so it is optimised and turned into machine code just there."""

    def add_ir_module(self, module: Any) -> None:
        tag_elements(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        """Link nothing yet, or each function would be copied once for every level of calls above it."""
        self._finalized = True

    def with_all_it_calls(self) -> list[Any]:
        """The linker drops a function that nothing calls so far, so each library comes after all its callers."""
        return [self, *reversed(dict.fromkeys(reversed(self._linking_libraries)))]


def _holds_references(typ: Any) -> bool:
    return cpu_target.target_context.data_model_manager[typ].contains_nrt_meminfo()


@cache
def _specialise(kernel: Kernel, argument_types: tuple[Any, ...]) -> Any:
    """Compile the kernel for these types, teach Numba to call it, and return its signature."""
    flags = compiler.Flags()
    flags.nrt = kernel.counts_references
    flags.forceinline = kernel.inlined
    flags.error_model = "numpy"  # division by zero gives infinity or NaN, as in Java
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    target = cpu_target.target_context
    library = _InnerLibrary(target.codegen(), kernel.function.__qualname__)
    with targetconfig.ConfigStack().enter(flags), explaining(kernel, argument_types):
        result = compiler.compile_extra(
            cpu_target.typing_context, target, kernel.function, argument_types, None, flags, {}, library, _Compiler
        )
    require_no_lost_result(kernel, argument_types, result.signature.return_type)
    require_no_lost_fraction(kernel, result.type_annotation)
    if not kernel.inlined:
        library.get_function(result.fndesc.llvm_func_name).add_function_attribute("noinline")

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.add_linking_libs(library.with_all_it_calls())
        value = context.call_internal(builder, result.fndesc, signature, arguments)
        if kernel.counts_references:
            return value
        return imputils.impl_ret_borrowed(context, builder, signature.return_type, value)

    target.insert_func_defn([(call, kernel.function, argument_types)])
    return result.signature.replace(pysig=inspect.signature(kernel.function))


def _template(kernel: Kernel, receiver: tuple[Any, ...]) -> type:
    class KernelTemplate(AbstractTemplate):
        key = kernel.function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if keywords:
                raise errors.TypingError("compiled code passes arguments by position")
            signature = _specialise(kernel, tuple(types.unliteral(typ) for typ in (*receiver, *arguments)))
            caller = targetconfig.ConfigStack.top_or_none()
            if kernel.counts_references and caller and not caller.nrt and _holds_references(signature.return_type):
                raise errors.TypingError(NEEDS_ALLOCATES)
            return signature.as_method() if receiver else signature

    return KernelTemplate


def function_type(kernel: Kernel) -> Any:
    return types.Function(_template(kernel, ()))


@cache
def method_type(kernel: Kernel, receiver: Any) -> Any:
    return types.BoundFunction(_template(kernel, (receiver,)), receiver)
