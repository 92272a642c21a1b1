"""What a porter would get wrong by writing a model's calls the same way on the target."""

from pytest_craft.tracing.advice.adviser import Advice, Adviser, advice_lines

__all__ = ["Advice", "Adviser", "advice_lines"]
