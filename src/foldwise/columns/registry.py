"""Every kind of column. A new kind is a file beside this one, and is named here."""

from typing import Annotated

from pydantic import Field

from foldwise.columns.base import InFiles
from foldwise.columns.calendar import DatePart, Gap
from foldwise.columns.category import Category
from foldwise.columns.contact import Contact
from foldwise.columns.date import Date
from foldwise.columns.number import Number

# As a stored record holds a column: its `kind` says which class reads it back.
AnyColumn = Annotated[Number | Category | Date | Gap | DatePart | Contact, Field(discriminator="kind")]
# The kinds that a file's column can have, by the name that `data.types` gives them.
IN_FILES: dict[str, InFiles] = {"number": Number, "category": Category, "date": Date}
