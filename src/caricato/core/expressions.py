"""The names of the expressions. `expression/table.py` says what each one does."""

from typing import Literal, TypeAlias, get_args

ExpressionName: TypeAlias = Literal[
    "smile", "laugh", "surprise", "frown", "wink", "sad", "sceptical", "sleepy", "cheeky", "kiss"
]
EXPRESSIONS: tuple[ExpressionName, ...] = get_args(ExpressionName)
