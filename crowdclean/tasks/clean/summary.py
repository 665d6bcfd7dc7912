"""Did cleaning help? Sizes come first, and a null or harmful result is said as plainly as a gain.

Every verdict rests on a primary comparison.
"""

from collections import defaultdict

import pandas as pd

from crowdclean.core.documents import TEST
from crowdclean.core.names import join_with_and, name_split, write_p, write_points
from crowdclean.core.values import ORIGINAL
from crowdclean.core.verdicts import BETTER, UNCLEAR, WORSE
from crowdclean.settings.arm_models import list_arm_names, name_reset, split_by_model
from crowdclean.tasks.clean.against_arms import write_winner_sentence
from crowdclean.tasks.clean.against_references import write_reference_sentence
from crowdclean.tasks.clean.standing import Standing, list_standings
from crowdclean.tasks.evidence import Claims, Evidence

CHANGES = {BETTER: "a clear gain", WORSE: "a clear loss", UNCLEAR: "no clear change"}
_ONE_PATH = "an untested result of a single path"
NO_VERDICT = (
    "Without an out-of-domain set there is no verdict: "
    "a model that loses a shortcut often scores lower in domain."
)


def conclude(evidence: Evidence) -> Claims:
    """Return each arm's accuracy, and then the verdicts on the arms that have ended."""
    standings = list_standings(evidence)
    if not standings:
        return Claims("no model has been cleaned yet.", [])
    details = [_write_detail(standing) for standing in standings]

    split = evidence.settings.main_split
    by_model = _group_by_model(standings, evidence)
    moves = ", and ".join(_write_move(alike, evidence) for alike in by_model)
    sizes = f"{name_split(split)}, accuracy went {moves}"
    if split == TEST:
        return Claims(f"{sizes}.", details, (NO_VERDICT,))

    sentences = [
        _write_auc_sentence(standings),
        _write_original_sentence(standings, evidence),
        write_winner_sentence(standings, evidence),
        write_reference_sentence("gold", evidence.gold.head(1), standings),
        *(_write_baseline_sentence(alike, evidence) for alike in by_model),
    ]
    return Claims(f"{sizes}{_write_changes(standings)}.", details, tuple(filter(None, sentences)))


def _group_by_model(standings: list[Standing], evidence: Evidence) -> list[list[Standing]]:
    """Return the standings in groups whose arms start from the same model."""
    groups = []
    for part in split_by_model(evidence.settings):
        groups.append([standing for standing in standings if standing.arm in list_arm_names(part)])
    return [group for group in groups if group]


def _write_move(alike: list[Standing], evidence: Evidence) -> str:
    """Return where arms with one model began and got to: "from 50.0% to 62.0% with “crowd”"."""
    curves = evidence.curves
    start = curves[curves["arm"] == alike[0].arm]["mean"].iloc[0]
    return f"from {start:.1%} to {join_with_and(map(_write_end, alike))}"


def _write_original_sentence(standings: list[Standing], evidence: Evidence) -> str | None:
    original = evidence.baselines[evidence.baselines["name"] == ORIGINAL]
    return write_reference_sentence("baseline", original, standings)


def _write_baseline_sentence(alike: list[Standing], evidence: Evidence) -> str | None:
    """The threshold reset of another model says nothing about these arms."""
    settings = evidence.settings
    names = [name_reset(settings, alike[0].arm), settings.encoder_baseline]
    baselines = evidence.baselines[evidence.baselines["name"].isin(names)]
    return write_reference_sentence("baseline", baselines, alike)


def _write_end(standing: Standing) -> str:
    """Return where an arm got to, such as "62.0% with “crowd” so far (round 1 of 3)"."""
    score = standing.score
    end = f"{score['mean']:.1%} with {standing.name}"
    stage = f"round {score['round']} of {standing.n_rounds}"
    if not score["finished"]:
        stage += ", unfinished"
    if standing.is_interim:
        return f"{end} so far ({stage})"
    if not standing.is_final or not score["finished"]:
        return f"{end} (stopped in {stage})"
    return end


def _write_changes(standings: list[Standing]) -> str:
    """Return the end of the first sentence, such as ": a clear gain for both"."""
    arms_by_change = defaultdict(list)
    for standing in standings:
        if standing.is_tested:
            arms_by_change[CHANGES[_read_change(standing)]].append(standing.name)
        elif standing.is_final:
            arms_by_change[_ONE_PATH].append(standing.name)

    clauses = []
    for change, arms in arms_by_change.items():
        if len(standings) == 1:
            clauses.append(change)
        elif len(arms) == len(standings):
            clauses.append(f"{change} for each")
        else:
            clauses.append(f"{change} for {join_with_and(arms)}")
    if not clauses:
        return ""
    return f": {'; '.join(clauses)}"


def _write_auc_sentence(standings: list[Standing]) -> str | None:
    """Tell of each arm whose AUC clearly moved in a way that its accuracy does not show."""
    clauses = []
    for standing in standings:
        auc = standing.auc_change
        if auc is None:
            continue
        shown = _read_change(standing)
        if auc["high"] < 0 and shown != WORSE:
            clauses.append(f"fell by {-auc['difference']:.3f} with {standing.name}")
        elif auc["low"] > 0 and shown != BETTER:
            clauses.append(f"rose by {auc['difference']:.3f} with {standing.name}")
    if not clauses:
        return None
    return f"But AUC {join_with_and(clauses)}."


def _read_change(standing: Standing) -> str:
    """Return what the first sentence shows of the arm's accuracy: its verdict, or else its sign."""
    change = standing.comparisons.query("kind == 'start'").iloc[0]
    if standing.is_tested:
        return str(change["verdict"])
    if change["difference"] == 0:
        return UNCLEAR
    return BETTER if change["difference"] > 0 else WORSE


def _write_detail(standing: Standing) -> str:
    score = standing.score
    reached = f"{standing.name}: {score['mean']:.1%} in round {score['round']}"
    if score["n_paths"] < 2:
        return f"{reached}, on a single path."

    interval = f"95% interval {score['low']:.1%} to {score['high']:.1%}"
    reached += f" ({interval}, {score['n_paths']} paths)"
    if not standing.is_tested:
        return f"{reached}. Only the end of the last round is tested."
    primary = standing.select_primary("start", "gold", "baseline")
    gaps = [_write_gap(comparison) for _, comparison in primary.iterrows()]
    return f"{reached}, which is {join_with_and(gaps)}."


def _write_gap(comparison: pd.Series) -> str:
    side = "below" if comparison["difference"] < 0 else "above"
    gap = f"{write_points(comparison['difference'])} {side} “{comparison['against']}”"
    return f"{gap} ({write_p(comparison['p_corrected'])})"
