"""What a worker reads in a task that asks for documents' true classes."""

from crowdclean.settings.section import Section


class LabelWording(Section):
    """The wording of a `label` task. A labelling takes it from the study that it follows."""

    label_instructions: str = (
        "You will see some examples, a few on each page. For each, choose the answer that you "
        "think is right.\n\n"
        "If you cannot tell, or no answer fits, say so and do not guess."
    )
    label_prompt: str = "Which is right?"
    label_cannot_tell: str = "Can’t tell"
    label_keys: str = "Keys: 1 to 9 answer and move on, 0 is “Can’t tell”, ← and → move."
