"""What is noted beside a study file's keys when it is read, so that the study can be frozen."""

import hashlib
from typing import NamedTuple

from crowdclean.settings.labelling import Labelling
from crowdclean.settings.section import Section


class OwnModule(NamedTuple):
    """One of a researcher's own Python modules.

    Attributes:
        file: Its path, which is relative to the study file if it lies in that folder.
        source: Its code.
    """

    file: str
    source: str


class Original(Section):
    """What is known of the researcher's fitted model. The model itself is never stored."""

    file_hash: str | None = None
    """The SHA-256 of the file `model.fitted`. A model that a function returns has none."""
    modules: dict[str, OwnModule] = {}
    """The researcher's modules that the file needs."""
    named_modules: tuple[str, ...] = ()
    """Those of them that the file itself names."""
    saved_with: str | None = None
    """The version of scikit-learn that saved the file, if the study began with another."""
    classes: dict[str, str] = {}
    """The study's class for each of the model's own, in the model's order."""
    may_load: bool = True
    """Whether the file is trusted. One that an export names is not, until its reader says so."""


class Recorded(Section):
    """What a study rests on beside the values of its keys. A study file cannot set any of it."""

    given_keys: tuple[str, ...] = ()
    """The keys that the study file set. All others were left to their defaults."""
    own_modules: dict[str, OwnModule] = {}
    """The researcher's modules that models and explainers need. Release 0.1 recorded none."""
    package_hash: str | None = None
    """The SHA-256 of the installed packages that hold such a model or explainer, if any do."""
    reads_text: bool = False
    """Whether the researcher's classifier takes raw text, though nothing in its build shows it."""
    arms_reading_text: tuple[str, ...] = ()
    """The arms that have a model of their own of which that is true."""
    original: Original | None = None
    """The researcher's fitted model, if the study has one as its line to beat."""
    labelling: Labelling | None = None
    """What the study compares, if it only collects labels for another."""
    is_of_first_release: bool = False
    """Whether the study began under release 0.1. The migration from its format sets this."""
    added_ood: dict[str, str] = {}
    """The file of each out-of-domain set that a replay added, by the split's name."""

    @property
    def code_hashes(self) -> dict[str, str]:
        """The SHA-256 of the researcher's code, by the name of each part of it."""
        hashes = {}
        for name, module in self.own_modules.items():
            hashes[f"the module {name!r}"] = hashlib.sha256(module.source.encode()).hexdigest()
        if self.package_hash:
            hashes["an installed package"] = self.package_hash
        return hashes
