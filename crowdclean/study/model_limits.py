"""Which models have room for `focus` and for embeddings."""

from typing import Any

from sklearn.utils import get_tags

from crowdclean.core.errors import SettingsError
from crowdclean.modalities import get_modality
from crowdclean.models.pipelines import takes_text
from crowdclean.settings import Settings


def find_focus_obstacle(settings: Settings, estimator: Any) -> str | None:
    """Return why `focus` cannot scale this model's words, as the end of a sentence, or None."""
    if settings.data.table:
        return "and a table has none"
    if not get_modality(settings).can_scale_features(estimator):
        return (
            "so the model's very first step must be a CountVectorizer or TfidfVectorizer of words. "
            "A function that tidies the text can be its preprocessor"
        )
    return None


def require_room_for_meaning(settings: Settings, estimator: Any) -> None:
    """Refuse `model.embeddings` for a model of texts or rows that cannot use them.

    Raises:
        SettingsError: It cannot.
    """
    if not get_modality(settings).can_scale_features(estimator):
        problem = "tables and whole pipelines have no place for the meaning of words"
    elif settings.data.columns or takes_text(estimator):
        return  # The model does not read them, and `focus` learns relevance from them.
    elif settings.model.features != "tfidf":
        problem = 'they need features = "tfidf"'
    elif get_tags(estimator).input_tags.positive_only:
        problem = "they give negative numbers, which a model such as naive Bayes cannot take"
    elif any(arm.explainer == "tree-path" for arm in settings.arm):
        problem = 'they mix words, so "tree-path" cannot credit a split to one'
    else:
        return
    line = f'embeddings = "{settings.model.embeddings}"'
    raise SettingsError(
        f"model.embeddings: {problem}. Change that, or remove the line {line} under [model]."
    )
