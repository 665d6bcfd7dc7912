"""The section about where workers come from and where they are sent afterwards."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from crowdclean.core.states import Outcome
from crowdclean.settings.section import Name, Positive, Section, require_distinct

Address = Annotated[str, Field(pattern=r"^https?://\S+$")]

# The query parameters that carry the person, their session and the study.
_PRESETS: dict[str, dict[str, str]] = {
    "prolific": {
        "id_parameter": "PROLIFIC_PID",
        "session_parameter": "SESSION_ID",
        "study_parameter": "STUDY_ID",
    },
    "connect": {
        "id_parameter": "participantId",
        "session_parameter": "assignmentId",
        "study_parameter": "projectId",
    },
    "sona": {"id_parameter": "survey_code"},
}


class Recruitment(Section):
    """Links, exits and money. Amounts are in the account's currency, such as 1.50."""

    platform: Literal["link", "prolific", "sona", "connect"] = "link"
    """A preset for the parameters and return addresses below."""
    id_parameter: str | None = None
    """The query parameter with the participant's id. When set, a link without it is refused."""
    session_parameter: str | None = None
    """A parameter that only the participant knows. It lets them go on in another browser."""
    study_parameter: str | None = None
    """The parameter with the platform's id for the study."""
    study_id: str | None = None
    """The value that `study_parameter` must have."""
    participants: str | None = None
    """A file with one person a line, such as a CSV. Each gets a personal link, and nobody else
    can join."""
    codes: dict[Outcome, Name] = {}
    """The code shown for `done`, `declined`, `quiz_failed` and `full`. Missing ones are
    generated."""
    return_urls: dict[Outcome, Address] = {}
    """Where each outcome's button leads. `{id}` and `{code}` are filled in. With SONA and
    Connect, `full` leads where `done` does unless it is set."""
    minutes: Positive = 6
    """How long taking part is expected to last. For `predict` and `rate` the default is 12."""
    reward: Positive | None = None
    """The pay for each person."""
    budget: Positive | None = None
    """Prolific: the most that may be spent, fees included. Setting it turns on recruiting
    through the API."""
    public_url: Address | None = None
    """The address at which workers reach the server, such as `https://study.example.org`."""
    project: str | None = None
    """Prolific: the id of the project that holds the study."""

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        preset = _PRESETS.get(str(given.get("platform")), {})
        return preset | given

    @model_validator(mode="after")
    def _check_keys_agree(self) -> Self:
        require_distinct("code", self.codes.values())
        can_use_api = self.platform == "prolific" and self.reward and self.public_url
        if self.budget and not can_use_api:
            raise ValueError(
                'a budget needs platform = "prolific", a reward and a public_url. Add them.'
            )
        if self.platform == "sona" and "{id}" not in self.return_urls.get(Outcome.DONE, ""):
            raise ValueError(
                "SONA needs return_urls.done: its completion address, with {id} as the survey_code."
            )
        if self.participants and self.id_parameter:
            raise ValueError(
                "participants is for personal links. Remove it, or the platform and id_parameter."
            )
        if self.study_id and not self.study_parameter:
            raise ValueError(
                "study_id needs study_parameter, the name under which the link carries it."
            )
        return self

    @property
    def is_anonymous(self) -> bool:
        """Whether everybody has the same link, so that only their browser tells them apart."""
        return not self.participants and not self.id_parameter

    @property
    def is_paid(self) -> bool:
        """Whether workers get money or credit: from a platform, or as the study's `reward`."""
        return self.platform != "link" or self.reward is not None

    @property
    def needs_return_codes(self) -> bool:
        """Whether a link says who its visitor is, but holds nothing that proves it."""
        return bool(self.id_parameter) and not self.session_parameter
