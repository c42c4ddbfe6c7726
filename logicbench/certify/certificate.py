"""The result of certifying one row."""

from dataclasses import dataclass, field


@dataclass
class Certificate:
    id: str
    faults: list[str] = field(default_factory=list)
    skipped: str | None = None  # why the English was not read back

    def expect(self, what: str, stated: object, found: object) -> None:
        if stated != found:
            self.faults.append(f"{what} is {stated!r}, but should be {found!r}")


OTHER_WORDING = "the English is not in logicbench's own wording"
