"""Prints _functions.pyi."""

from omniarray import _core, _functions, _records


def text() -> str:
    records = sorted(name for name in vars(_records) if hasattr(getattr(_records, name), "_fields"))
    return "\n".join(
        [
            "# Written by scripts/stubs.",
            "from collections.abc import Sequence",
            "",
            "from ._core import Array, Device, DType, Stream",
            f"from ._records import {', '.join(records)}",
            "",
            f"__all__ = {_functions.__all__}",
            "",
            *(f"def {signature}: ..." for signature in _core.signatures),
        ]
    )


if __name__ == "__main__":
    print(text())
