"""The list of sources, kept in sources.tsv."""

import csv
from dataclasses import dataclass
from pathlib import Path

from .clone import Clone, open_clone


@dataclass(frozen=True)
class Source:
    """One repository's share of one set."""

    set: str
    reader: str
    repo: str
    commit: str
    # A regular expression for the files that each stand for one song.
    pattern: str
    # For rendered sets, the most excerpts to make; 0 is no limit.
    limit: int
    # Whether the licence of both music and labels allows commercial use.
    free: bool
    licence: str
    credit: str

    def open(self, clones: Path) -> Clone:
        """The source's clone under `clones`."""
        return open_clone(clones, self.repo, self.commit)


def read_table(path: Path) -> list[dict[str, str]]:
    """The rows of a tab-separated file with a header line."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def load_sources() -> list[Source]:
    """Every source, in the order in which duplicates are resolved: the first copy stays."""
    return [
        Source(
            row["set"],
            row["reader"],
            row["repo"],
            row["commit"],
            row["pattern"],
            int(row["limit"]),
            row["free"] == "1",
            row["licence"],
            row["credit"],
        )
        for row in read_table(Path(__file__).with_name("sources.tsv"))
    ]
