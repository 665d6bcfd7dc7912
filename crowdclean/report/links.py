"""Where the name of a model, a worker or a feature leads, in the report and in the dashboard."""

from urllib.parse import quote, urlencode

from crowdclean.storage import ModelRecord


class ReportLinks:
    """The report has a section for each model with scores, and no other page."""

    def model(self, model: ModelRecord, *, has_scores: bool = True) -> str | None:
        """Return the address of a model, if it has one."""
        if not has_scores:
            return None
        return f"#model-{model.id}"

    def worker(self, name: str) -> str | None:
        """Return the address of a worker, if they have one."""
        return None

    def feature(self, name: str) -> str | None:
        """Return the address of a word or a column, if it has one."""
        return None


class DashboardLinks(ReportLinks):
    """The dashboard has a page for everything.

    Attributes:
        base: The address of the study's first page, with its last slash.
    """

    def __init__(self, base: str) -> None:
        self.base = base

    def model(self, model: ModelRecord, *, has_scores: bool = True) -> str:
        """Return the address of a model's page."""
        return f"{self.base}models?{urlencode({'model': model.name})}"

    def worker(self, name: str) -> str:
        """Return the address of a worker's page."""
        return f"{self.base}workers/{quote(name)}"

    def feature(self, name: str) -> str:
        """Return the address of the page on a word or a column."""
        return f"{self.base}words?{urlencode({'word': name})}"
