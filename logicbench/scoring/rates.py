"""The means that a summary holds, and what each is called."""

from typing import NamedTuple


class Rate(NamedTuple):
    key: str
    label: str  # in a table's heading
    meaning: str  # with its denominator
    higher_is_better: bool = True
    has_interval: bool = True  # false for a mean that can pass 1
    by_group: bool = True  # false for one that narrow tables leave out

    @property
    def worst(self) -> float:
        """What a sample with no reply adds to the point estimate."""
        return 0.0 if self.higher_is_better else 1.0


SOLVED = Rate(
    "solved",
    "solved",
    "The reply is fully right: the answer, and its proof where one is asked for. Over all rows.",
)
ACCURACY = Rate(
    "accuracy",
    "accuracy",
    "The answer is right, with or without a proof. Over all rows: no answer counts as wrong.",
)
UNREADABLE_RATE = Rate(
    "unreadable_rate",
    "no answer",
    "The reply is unreadable, truncated, refused, failed or missing. Over all rows.",
    higher_is_better=False,
    by_group=False,
)
FORMAT_COMPLIANCE = Rate(
    "format_compliance",
    "well formed",
    "The reply keeps to the format that the prompt asks for. Over all rows.",
    by_group=False,
)

MAJORITY_ACCURACY = Rate(
    "majority_accuracy",
    "majority accuracy",
    "The answer that a row's samples give most often is right; ties share the point. Over all rows.",
    by_group=False,
)


def pass_rate(k: int) -> Rate:
    meaning = f"At least one of {k:,} samples is fully right. Over all rows."
    return Rate(f"pass_at_{k}", f"pass@{k}", meaning, by_group=False)
