"""Telling LLVM which loads and stores cannot overlap.

Numba says nothing on this, so after each store to an array LLVM would load every field again. With these tags it
keeps them in registers. An access with no tag may overlap anything.
"""

from typing import Any

from llvmlite import ir


def tag(access: Any, region: str) -> Any:
    """Declare that a load or store overlaps no access to another region."""
    module = access.module
    node = module.add_metadata([region, module.add_metadata(["moapy"]), ir.IntType(64)(0)])
    access.set_metadata("tbaa", module.add_metadata([node, node, ir.IntType(64)(0)]))
    return access


def tag_elements(module: Any) -> None:
    """Tag the accesses to numbers that are not fields. Compiled code never views floats as integers in memory."""
    for function in module.functions:
        for block in function.blocks:
            for access in block.instructions:
                if isinstance(access, ir.LoadInstr | ir.StoreInstr) and "tbaa" not in access.metadata:
                    value, pointer = (access, *access.operands)[-2:]
                    number = value.type.element if isinstance(value.type, ir.VectorType) else value.type
                    if isinstance(number, ir.DoubleType | ir.IntType) and not isinstance(pointer, ir.AllocaInstr):
                        tag(access, "floats" if isinstance(number, ir.DoubleType) else "integers")
