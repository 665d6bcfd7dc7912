"""The section that says where a study's documents come from."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from crowdclean.core.documents import TEST, TRAIN, UNLABELLED
from crowdclean.settings.section import Name, Section


class Data(Section):
    """Where the documents come from. Paths are relative to the study file."""

    dataset: Literal["religion", "demo", "leaky-tumours", "bugs", "husky-wolf"] | None = None
    """A data set that crowdclean fetches or generates, in place of files."""
    train: str | None = None
    """The training documents: a file, or a folder with one folder a class."""
    test: str | None = None
    """In-domain test documents. If absent, they are split from `train`."""
    ood: str | dict[Name, str] | None = None
    """Out-of-domain documents, or a table of several named sets. They only ever score models."""
    unlabelled: str | None = None
    """Documents from the real world, without labels: a file, a `.txt` with one text a line, or a
    folder. No model learns from them. They show which answers cleaning changed."""
    text: str = "text"
    """The column that holds the text."""
    columns: tuple[str, ...] = ()
    """Columns of numbers, dates or categories that the model reads beside the text. Workers mark
    them as they mark words. The keys `categorical`, `decimal`, `missing` and `date_order` apply."""
    label: str = "label"
    """The column that holds the class."""
    test_share: float = Field(0.25, gt=0, lt=1)
    """The share of each class that is split off when `test` is absent."""
    domain: str | None = None
    """A column of `train` that says where each document is from."""
    ood_domains: tuple[str, ...] = ()
    """The values of `domain` whose documents are held out as the split `ood`."""
    sheet: str | None = None
    """The sheet to read from workbooks that have several."""
    encoding: str | None = None
    """The encoding of data files and lists that are not Unicode, such as "cp1251". Default: it is
    detected, and `check` shows the result."""
    keep_leaked: bool = False
    """Also score held-out documents that recur in the training data."""
    images: bool = False
    """Documents are pictures, and workers veto visual concepts. `train`, `test` and `ood` are
    folders with one folder a class."""
    table: bool = False
    """Documents are rows of numbers and categories, and workers veto columns."""
    ignore: tuple[str, ...] = ()
    """Tables: columns that the model never sees."""
    include: tuple[str, ...] = ()
    """Tables: columns that the model sees although they look like ids."""
    categorical: tuple[str, ...] = ()
    """Tables: columns that are categories although they look like numbers, dates or ids."""
    decimal: Literal[".", ","] = "."
    """Tables: the decimal mark."""
    missing: tuple[str, ...] = ()
    """Tables: words that stand for a missing number or date, beside usual ones such as `unknown`,
    `n/a` and `?`."""
    date_order: Literal["day-first", "month-first"] | None = None
    """Tables: how to read a date such as 01/02/2024. Default: as the column's other dates show."""

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(
                f'{encoding!r} is not a known encoding. Write a name such as "cp1251" or "gbk".'
            ) from None
        return encoding

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.dataset is None:
            has_one_source = self.train is not None
        else:
            has_one_source = self.train is None and not self.test and not self.ood
        if not has_one_source:
            raise ValueError('give either files (train = "...") or dataset = "...", and not both.')
        return self

    @model_validator(mode="after")
    def _check_domains(self) -> Self:
        if bool(self.domain) != bool(self.ood_domains):
            raise ValueError(
                "domain and ood_domains go together. Give the column and its held-out values."
            )
        return self

    @model_validator(mode="after")
    def _check_split_names(self) -> Self:
        taken = {TRAIN, TEST}
        if self.unlabelled:
            taken.add(UNLABELLED)
        if self.domain:
            taken.add("ood")
        clashes = taken.intersection(self.ood_files)
        if clashes:
            raise ValueError(
                f"the split name {min(clashes)!r} is taken. Give that ood set another name."
            )
        return self

    @model_validator(mode="after")
    def _check_table_keys(self) -> Self:
        if self.table:
            return self
        if self.dataset == "leaky-tumours":
            raise ValueError(f"{self.dataset!r} is a table. Add table = true.")
        table_keys = ["ignore", "include"]
        if not self.columns:
            table_keys += ["categorical", "missing", "date_order"]
        for key in table_keys:
            if getattr(self, key):
                raise ValueError(
                    f"{key} is for tables. Add table = true if the documents are rows, "
                    f"or else remove {key}."
                )
        return self

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        if self.columns and (self.table or self.images or self.dataset):
            raise ValueError("columns go beside the text of your own files. Remove columns.")
        return self

    @model_validator(mode="after")
    def _check_images(self) -> Self:
        if self.images and (self.table or self.domain):
            raise ValueError("pictures have no columns. Remove table and domain, or images.")
        if self.dataset and self.images != (self.dataset in ("bugs", "husky-wolf")):
            raise ValueError(f"for {self.dataset!r}, set images = {str(not self.images).lower()}.")
        return self

    @property
    def modality(self) -> str:
        """The name of the kind of documents, as `modalities.MODALITIES` has it."""
        if self.images:
            return "image"
        if self.columns:
            return "mixed"
        return "table" if self.table else "text"

    @property
    def ood_files(self) -> dict[str, str]:
        """The file of each out-of-domain split, by name. A single file is the split "ood"."""
        if isinstance(self.ood, str):
            return {"ood": self.ood}
        return self.ood or {}
