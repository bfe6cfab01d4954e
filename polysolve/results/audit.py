"""What a check of a result gives back."""

from __future__ import annotations

from dataclasses import dataclass, field

from polysolve.base.words import counted, in_words
from polysolve.model.documents import Document


@dataclass(repr=False)
class Audit:
    """What a check found. An entry has a `name`, a `reason`, and its position's keys, if any.

    It is true if it is `ok`: it has no faults, and if `strict`, nothing unchecked or unknown.
    """

    solutions: int = 0
    proofs: int = 0
    certificates: int = 0  # verdicts that rest on one, which several may share
    disassemblies: int = 0
    faults: list[Document] = field(default_factory=list)
    unchecked: list[Document] = field(default_factory=list)  # only a search could check it
    unknown: list[Document] = field(default_factory=list)
    strict: bool = True

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lists = {"wrong": self.faults, "unchecked": self.unchecked, "unknown": self.unknown}
        rest = [
            f"; {len(each):,} {word} ({each[0]['reason']})" for word, each in lists.items() if each
        ]
        return f"<Audit: {self.summary}{''.join(rest)}>"

    @property
    def ok(self) -> bool:
        return not (self.faults or (self.strict and (self.unchecked or self.unknown)))

    @property
    def summary(self) -> str:
        passed = [counted(self.solutions, "solution"), counted(self.proofs, "proof")]
        if self.certificates:
            passed.append(counted(self.certificates, "certified verdict"))
        if self.disassemblies:
            passed.append(counted(self.disassemblies, "disassembly", "disassemblies"))
        return f"{in_words(passed)} passed"
