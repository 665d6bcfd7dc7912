"""Reading a question that is answered by choosing one of several options."""

from collections.abc import Sequence

from crowdclean.core.errors import SubmissionError
from crowdclean.tasks.kind import Form


def read_choice(form: Form, field: str, options: Sequence[str], *, about: str) -> str:
    """Return the option whose position the form gives in this field.

    Raises:
        SubmissionError: The field does not hold exactly one position. The message names `about`.
    """
    by_position = {str(position): option for position, option in enumerate(options)}
    chosen = form.get(field, ())
    if len(chosen) != 1 or chosen[0] not in by_position:
        raise SubmissionError(f"Choose one answer for {about}.")
    return by_position[chosen[0]]
