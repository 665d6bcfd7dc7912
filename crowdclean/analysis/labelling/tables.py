"""A study's labellings as tables. None of them holds a document's text."""

from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.labelling.outcomes import Outcome
from crowdclean.runner.labelling import LabelVote
from crowdclean.settings.labelling import PEOPLE
from crowdclean.tasks.label.gain import Tally


class _GainRow(NamedTuple):
    labelling: str
    labellers: str
    model: str
    against: str
    n_vetoed: int
    current: bool
    finished: bool
    gain: float
    low: float
    high: float
    verdict: str
    reset_low: float
    reset_high: float
    reset_verdict: str
    n_documents: int
    n_differing: int
    n_drawn: int
    n_labelled: int


class _LabelRow(NamedTuple):
    labelling: str
    labellers: str
    document: str
    state: str
    label: str | None
    model_answer: str | None
    against_answer: str | None
    asked_in: str


def tabulate_gains(outcomes: list[Outcome]) -> pd.DataFrame:
    """Return a row for each labelling. An unfinished one has no figures but its counts."""
    rows = []
    for outcome in outcomes:
        design = outcome.design
        row = _GainRow(
            *_identify(outcome),
            model=design.new.name,
            against=design.old.name,
            n_vetoed=design.new.n_vetoed,
            current=outcome.stands,
            finished=outcome.is_finished,
            gain=outcome.gain.estimate,
            low=outcome.gain.low,
            high=outcome.gain.high,
            verdict=outcome.gain.verdict,
            reset_low=outcome.gain_over_reset.low,
            reset_high=outcome.gain_over_reset.high,
            reset_verdict=outcome.gain_over_reset.verdict,
            n_documents=design.n_documents,
            n_differing=design.n_differing,
            n_drawn=len(design.sample),
            n_labelled=outcome.n_labelled,
        )
        tally = outcome.tally if outcome.is_finished else [None] * len(Tally._fields)
        rows.append([*row, *tally])
    table = pd.DataFrame(rows, columns=[*_GainRow._fields, *Tally._fields])
    return table.astype(dict.fromkeys(Tally._fields, "Int64") | {"current": bool, "finished": bool})


def tabulate_labels(outcomes: list[Outcome]) -> pd.DataFrame:
    """Return a row for each drawn document. The models' answers wait until all labels are in."""
    rows = []
    for outcome in outcomes:
        for drawn in outcome.design.sample:
            label = outcome.labels.get(drawn.id)
            row = _LabelRow(
                *_identify(outcome),
                document=drawn.id,
                state=_name_state(label),
                label=label or None,
                model_answer=drawn.new if outcome.is_finished else None,
                against_answer=drawn.old if outcome.is_finished else None,
                asked_in=drawn.asked_in,
            )
            rows.append(row)
    return pd.DataFrame(rows, columns=_LabelRow._fields)


def tabulate_label_votes(outcomes: list[Outcome]) -> pd.DataFrame:
    """Return each labeller's answer for each document, used or not."""
    rows = []
    for outcome in outcomes:
        rows += [(*_identify(outcome), *vote) for vote in outcome.follow_up.votes]
    return pd.DataFrame(rows, columns=["labelling", "labellers", *LabelVote._fields])


def _identify(outcome: Outcome) -> tuple[str, str]:
    study = outcome.follow_up.study
    return study.name, study.crowd_tag or PEOPLE


def _name_state(label: str | None) -> str:
    if label is None:
        return "missing"
    return "labelled" if label else "unclear"
