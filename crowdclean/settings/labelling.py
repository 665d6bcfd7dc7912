"""What a labelling freezes when it starts: two models of another study, and a sample."""

from crowdclean.settings.section import Section

PEOPLE = "people"


class ComparedModel(Section):
    """One of the two models, as it was when the labelling started."""

    name: str
    """Its name, as `--model` takes it. An arm's name stands for that arm's consensus."""
    decisions_hash: str
    """The SHA-256 of the decisions that it was trained on, by which a later model is told apart."""
    n_vetoed: int
    """The number of features that those decisions veto."""


class DrawnDocument(Section):
    """A document on which the two models differ."""

    id: str
    new: str
    """The new model's answer."""
    old: str
    """The old model's answer."""
    reset: str
    """The answer of the threshold reset."""
    asked_in: str
    """The labelling whose workers label it: this one, or an earlier one that has done so."""


class Labelling(Section):
    """The design of a labelling. No worker's page is given any of it."""

    study: str
    """The name of the study whose models are compared."""
    new: ComparedModel
    old: ComparedModel
    answers_hash: str
    """The SHA-256 of both models' answers on all the unlabelled documents."""
    labellers: str = PEOPLE
    """Who labels. Labels are only ever shared between labellings that agree in this."""
    n_documents: int
    """The number of unlabelled documents."""
    n_differing: int
    """The number of those on which the two models differ."""
    n_reset_differing: int
    """The number on which the new model and the threshold reset differ."""
    n_reset_covered: int
    """The number of those that could be drawn, because the old model differs there too."""
    n_first: int
    """The size that was asked for the pair's first sample."""
    n_doublings: int
    """How often that sample has been doubled."""
    sample: tuple[DrawnDocument, ...]
    """The documents in the order in which they were drawn."""
