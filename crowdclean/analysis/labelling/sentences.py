"""A labelling's state or result in words."""

import math
import shlex
from collections.abc import Iterator

from crowdclean.analysis.labelling.compared import is_consensus, is_unchanged, name_reset
from crowdclean.analysis.labelling.outcomes import Outcome
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import capitalise, write_signed_points
from crowdclean.core.values import ORIGINAL, UNCLEANED
from crowdclean.core.verdicts import BETTER, UNCLEAR, WORSE
from crowdclean.settings.labelling import PEOPLE, ComparedModel
from crowdclean.tasks.label.gain import SAME, Gain

_VERDICTS = {
    BETTER: "{new} is more accurate than {old}",
    WORSE: "{new} is less accurate than {old}",
    SAME: "{new} is exactly as accurate as {old}",
    UNCLEAR: "the labels do not settle whether {new} is more accurate than {old}",
}
_RESET_VERDICTS = {
    BETTER: "it is more accurate",
    WORSE: "it is less accurate",
    SAME: "it is exactly as accurate",
    UNCLEAR: "these labels do not show a gain or a loss",
}


def describe_outcome(snapshot: Snapshot, outcome: Outcome) -> list[str]:
    """Return a labelling's result, and then what it rests on. An unfinished one has no result."""
    sentences = [write_headline(snapshot, outcome)]
    if outcome.is_void:
        return sentences
    if outcome.is_finished:
        sentences += _describe_labels(snapshot, outcome)
        if reset := write_reset_sentence(snapshot, outcome):
            sentences.append(reset)
    if outcome.is_finished and outcome.stands and outcome.labellers == PEOPLE:
        sentences += _suggest_commands(snapshot, outcome)
    if not outcome.is_current:
        sentences.append("This says nothing about the models as they are now.")
    return sentences


def write_results(snapshot: Snapshot, outcomes: list[Outcome]) -> Iterator[str]:
    """Yield each finished labelling's gain, and what the threshold reset leaves of it.

    The latter is left out where one of them sets that very model against the reset.
    """
    pairs = {(outcome.design.new.name, outcome.design.old.name) for outcome in outcomes}
    for outcome in outcomes:
        yield write_headline(snapshot, outcome)
        model = outcome.design.new.name
        is_measured = (model, name_reset(snapshot, model)) in pairs
        if not is_measured and (reset := write_reset_sentence(snapshot, outcome)):
            yield reset


def write_headline(snapshot: Snapshot, outcome: Outcome) -> str:
    """Return the gain in one sentence or, until the whole sample is in, only the count."""
    design = outcome.design
    new = _name_model(snapshot, design.new)
    old = _name_model(snapshot, design.old)
    if outcome.is_void:
        sentence = f"the comparison of {new} with {old} was closed before any label came."
    elif outcome.is_finished:
        verdict = _VERDICTS[outcome.gain.verdict].format(new=new, old=old)
        sentence = (
            f"on the {design.n_documents:,} unlabelled documents, {verdict}: "
            f"{_write_gain(outcome.gain)}."
        )
    else:
        sentence = (
            f"to compare {new} with {old}, {outcome.n_labelled} of {len(design.sample)} documents "
            "are labelled. The result comes when all are in."
        )
    if tag := outcome.follow_up.study.crowd_tag:
        sentence = f"with {_name_labellers(tag)}, {sentence}"
    return capitalise(sentence)


def _name_labellers(tag: str) -> str:
    return "simulated labellers" if tag == "simulated" else f"labels by {tag}"


def _name_model(snapshot: Snapshot, model: ComparedModel) -> str:
    if model.name in (UNCLEANED, ORIGINAL):
        return f"the {model.name} model"
    name = f"“{model.name}”"
    is_of_arm = is_consensus(snapshot, model.name)
    # A list has one arm, whose name its team neither chose nor sees.
    owner = "" if is_of_arm and snapshot.settings.is_open_ended else f" of {name}"
    if not is_unchanged(snapshot, model):
        noun = snapshot.modality.feature_noun
        return f"an earlier model{owner} ({noun}s vetoed: {model.n_vetoed})"
    if is_of_arm:
        return f"the cleaned model{owner}"
    return name


def _write_gain(gain: Gain) -> str:
    if gain.low == gain.high:
        return f"{write_signed_points(gain.low)} points"
    interval = f"{write_signed_points(gain.low)} to {write_signed_points(gain.high)}"
    if math.isnan(gain.estimate):
        return f"{interval} points (95% interval)"
    return f"{write_signed_points(gain.estimate)} points (95% interval {interval})"


def _describe_labels(snapshot: Snapshot, outcome: Outcome) -> Iterator[str]:
    design, tally = outcome.design, outcome.tally
    if design.n_differing == 0:
        yield "They give the same answer for every document, so there is nothing to label."
        return
    drawn = f"{len(design.sample)} of those were drawn at random"
    if len(design.sample) == design.n_differing:
        drawn = "all of those were taken"
    new = _name_model(snapshot, design.new)
    old = _name_model(snapshot, design.old)
    counts = f"{new} is right on {tally.n_new_right} and {old} on {tally.n_old_right}"
    if tally.n_both_wrong:
        counts += f", and both are wrong on {tally.n_both_wrong}"
    yield f"They differ on {design.n_differing:,}, and {drawn}. By the labels, {counts}."

    if outcome.gain.verdict == UNCLEAR and not outcome.gain.low <= 0 <= outcome.gain.high:
        yield "So small a lead could come from a few wrong labels, or from the luck of this file."
    directions = {(drawn.old, drawn.new) for drawn in design.sample}
    if len(directions) == 1 and outcome.labellers == PEOPLE:
        yield (
            "Every drawn answer changed in the same direction. A labeller who had read that "
            "direction knew both models' answers."
        )
    if tally.n_unclear:
        yield (
            f"Documents of which the labellers could not tell, or on which they tied: "
            f"{tally.n_unclear}. The interval allows for any class there."
        )
    if tally.n_missing:
        yield (
            f"Documents without a label when the labelling was closed: {tally.n_missing}. "
            "The interval allows for any class there."
        )


def write_reset_sentence(snapshot: Snapshot, outcome: Outcome) -> str | None:
    """Return what a finished labelling says of the threshold reset, unless that is in its pair."""
    design = outcome.design
    if name_reset(snapshot, design.new.name) in (design.new.name, design.old.name):
        return None
    gain = outcome.gain_over_reset
    effort = "marks" if snapshot.settings.is_open_ended else "crowd"
    return (
        f"Against the threshold reset, which needs no {effort}, {_RESET_VERDICTS[gain.verdict]}: "
        f"{_write_gain(gain)}."
    )


def _suggest_commands(snapshot: Snapshot, outcome: Outcome) -> Iterator[str]:
    """Say how to settle what the labels have left open."""
    design = outcome.design
    if outcome.tally.n_unclear and math.isnan(outcome.gain.estimate):
        return  # The labellers could tell nothing, so more of the same would not help.
    if outcome.gain.verdict == UNCLEAR and outcome.n_labelled < design.n_differing:
        command = _write_command(snapshot, outcome, design.old.name)
        yield f"To double the sample, run: {command} --more"
    is_uncovered = design.n_reset_covered < design.n_reset_differing
    if outcome.gain_over_reset.verdict == UNCLEAR and is_uncovered:
        command = _write_command(snapshot, outcome, name_reset(snapshot, design.new.name))
        yield f"To label where it differs from the threshold reset, run: {command}"


def _write_command(snapshot: Snapshot, outcome: Outcome, against: str) -> str:
    words = ["crowdclean", "label", snapshot.study.name]
    if outcome.design.new.name != snapshot.settings.arm[0].name:
        words += ["--model", outcome.design.new.name]
    return shlex.join([*words, "--against", against])
