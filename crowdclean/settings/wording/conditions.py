"""The texts that stand in for others in an arm where those would not be true."""

from collections.abc import Collection

from crowdclean.settings.section import Section

_UNEXPLAINED = "unexplained_"


class ConditionWording(Section):
    """Each of these replaces the text whose name follows its first word."""

    unexplained_instructions: str = (
        "A computer has learnt to answer the question below, but it sometimes leans on words that "
        "have nothing to do with it, such as names or bits of an address.\n\n"
        "You will see texts, each with a list of words from it. Cross out each word that should "
        "not matter. Do not cross out those that a sensible person would use as a clue."
    )
    unexplained_table_instructions: str = (
        "A computer has learnt to answer the question below from records, but it sometimes leans "
        "on details that have nothing to do with it, such as a file number.\n\n"
        "You will see records, each with a list of details from it. Cross out each kind of detail "
        "that should not matter. Do not cross out those that a sensible person would use as a clue."
    )
    unexplained_picture_instructions: str = (
        "A computer has learnt to answer the question below from pictures, but it sometimes leans "
        "on things that have nothing to do with it, such as the background.\n\n"
        "You will see pictures, each with a list of kinds of region in it. Each kind is shown by a "
        "few examples, lit up in the pictures that the computer learnt from. Cross out each kind "
        "that should not matter. Do not cross out those that a sensible person would use as a clue."
    )
    unexplained_endorse_instructions: str = (
        "Mark each good clue with ✓, so that the computer learns from it. You can also add a good "
        "clue that is not in the list. Leave unmarked whatever you are not sure about."
    )
    unexplained_trust_instructions: str = (
        "Two computers have learnt to answer the question below. You will see their answers for "
        "the same examples.\n\n"
        "Choose the computer that you think will do better on new examples from the real world."
    )
    unhighlighted_picture_instructions: str = (
        "A computer has learnt to answer the question below from pictures, but it sometimes leans "
        "on things that have nothing to do with it, such as the background.\n\n"
        "You will see the kinds of region that it relied on. Each kind is shown by a few examples, "
        "lit up in the pictures that the computer learnt from. Cross out each kind that should "
        "not matter. Do not cross out those that a sensible person would use as a clue."
    )

    def list_stand_ins(self, *, explains: bool, hide: Collection[str]) -> dict[str, str]:
        """Return the texts that an arm reads in place of the usual ones, by the usual keys."""
        texts = {}
        if "highlights" in hide:
            texts["picture_instructions"] = self.unhighlighted_picture_instructions
        if not explains:
            for key in type(self).model_fields:
                if key.startswith(_UNEXPLAINED):
                    texts[key.removeprefix(_UNEXPLAINED)] = getattr(self, key)
        return texts
