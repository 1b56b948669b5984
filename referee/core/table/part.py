"""What the parts of a table have in common."""

from typing import Self


class Part:
    """Its fields are parts, dicts of values that never change, or such values themselves."""

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(
            {
                name: value.copy() if isinstance(value, dict | Part) else value
                for name, value in vars(self).items()
            }
        )
        return twin
