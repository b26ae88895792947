"""What has been worked out from some state, kept until its owner says that the state has changed."""

from collections.abc import Callable, Hashable
from typing import cast


class Memo(dict[Hashable, object]):
    def of[T](self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self:
            self[key] = make()
        return cast("T", self[key])
