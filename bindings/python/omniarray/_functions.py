"""The functions of the library's table. `scripts/stubs` writes their stubs."""

from . import _core

# These are behind methods and operators.
_HIDDEN = ("random_", "item", "to_device", "to_string", "update")

__all__ = [name for name in _core.functions if not name.startswith(_HIDDEN)]
globals().update(_core.functions)
