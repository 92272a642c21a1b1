"""The documentation of the installed frameworks, read in their runners."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pytest_craft.authoring.documentation import docstring, safety
from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.names import checked_name, owner
from pytest_craft.errors import UsageError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, require_installed

_INTROSPECT = "pytest_craft.runner.introspect"
#: An in-place method refers to the method, and that to the function.
_REFERRALS = 2


class Library:
    """With `side`, every name is looked up in that target's runner, and may be of any module that it can import."""

    def __init__(self, pool: Pool, side: Target | None = None) -> None:
        self.pool, self.side = pool, side
        self._facts: dict[str, dict[str, Any]] = {}
        self._docs: dict[str, Doc] = {}

    def target(self, api: str) -> Target:
        """Where an API, or a framework's root, runs."""
        if self.side:
            return self.side
        target = Target(owner(api).name, owner(api).name)
        require_installed(target)
        return target

    def version(self, api: str) -> str:
        return str(self.pool[self.target(api)].facts["version"])

    def members(self, root: str) -> list[str]:
        """The names in a framework's namespaces of operators."""
        names = self._request(root, "members", safety.namespaces(root))
        return [name for name in names if not safety.name_refusal(name)]

    def fetch(self, apis: Iterable[str]) -> None:
        """Look many APIs up at once, with one message a framework."""
        by_root: dict[str, list[str]] = {}
        for api in dict.fromkeys(apis):
            if api not in self._facts:
                by_root.setdefault(api.partition(".")[0], []).append(api)
        for root, names in by_root.items():
            self._facts.update(zip(names, self._request(root, "describe", names), strict=True))

    def absence(self, api: str) -> str:
        """Why the name is not that of an API; empty if it is."""
        self.fetch([api])
        facts = self._facts[api]
        if "missing" in facts:
            return f"{api} does not exist in {self.target(api).spec.module} {self.version(api)}.{facts['missing']}"
        return "" if facts["callable"] else f"{api} is not a function or a class"

    def __getitem__(self, api: str) -> Doc:
        if api not in self._docs:
            if cause := self.absence(api):
                raise UsageError(cause)
            self._docs[api] = docstring.from_facts(api, self._facts[api], self._borrowed(api, _REFERRALS))
        return self._docs[api]

    def text(self, api: str) -> str:
        """The whole docstring; empty if there is none."""
        return "" if self.absence(api) else str(self._facts[api]["docstring"])

    def _borrowed(self, api: str, hops: int) -> dict[str, tuple[str, str]]:
        other, root = docstring.referral(self._facts[api]["docstring"]), api.partition(".")[0]
        if not other or not hops:
            return {}
        place = api.rpartition(".")[0] if "." not in other else root
        try:
            other = checked_name(other if other.startswith(f"{root}.") else f"{place}.{other}")
        except ValueError:
            return {}
        if self.absence(other):
            return {}
        return self._borrowed(other, hops - 1) | docstring.entries_of(self._facts[other]["docstring"])

    def _request(self, root: str, function: str, names: list[str]) -> Any:
        target = self.target(root)
        module = target.spec.module if root == target.spec.root else root
        return self.pool[target].request(f"{_INTROSPECT}:{function}", module, names)
