"""What a column's name says about its contents."""

import re

ID_WORDS = {"id", "uuid", "guid", "identifier"}
# These name an id only when few rows share a value.
SERIAL_WORDS = {"no", "nr", "num", "number", "key", "ref", "reference", "serial", "idx", "row", "#"}
# Digits under these names are never a quantity.
CODE_WORDS = {"code", "zip", "zipcode", "zip5", "postcode", "postalcode", "plz", "phone", "ssn"}
CODE_WORDS |= {"fips", "naics", "mcc", "icd", "cpt", "drg"}
ENTITIES = {"subject", "patient", "participant", "person", "customer", "client", "user", "employee"}
ENTITIES |= {"account", "invoice", "case", "record", "index"}
BIRTH_WORDS = {
    "birth",
    "birthday",
    "birthdate",
    "dateofbirth",
    "dob",
    "born",
    "geburtsdatum",
    "naissance",
    "nacimiento",
}
DATE_WORDS = {"date", "datetime", "timestamp", "dt", "datum", "fecha"} | BIRTH_WORDS - {"birth"}
EVENT_WORDS = {
    "day",
    "time",
    "when",
    "start",
    "end",
    "due",
    "since",
    "until",
    "expiry",
    "admission",
    "discharge",
    "visit",
}
EVENT_WORDS |= {
    "filed",
    "opened",
    "closed",
    "created",
    "updated",
    "received",
    "reported",
    "submitted",
    "issued",
    "posted",
}
EVENT_WORDS |= {"admitted", "discharged", "hired", "joined", "registered", "ordered", "shipped", "started", "ended"}
KINDS_OF_YEAR = {"fiscal", "financial", "calendar", "tax", "report", "reporting", "accounting"}


def words(name: str) -> list[str]:
    """The lower-case words of a name, whether it is written claim_id, ClaimID or 'claim id'."""
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def name_says_id(name: str) -> bool:
    """As claim_id and patient do, and the name that pandas gives to an index that it reads back."""
    parts = words(name)
    joined = len(parts) == 1 and parts[0].removesuffix("id") in ENTITIES
    return joined or bool(ID_WORDS & {*parts[:1], *parts[-1:]}) or name == "Unnamed: 0"


def name_says_serial(name: str) -> bool:
    """As invoice_no does. It may also be a count."""
    return bool(SERIAL_WORDS & set(words(name)[-1:]))


def name_says_code(name: str) -> bool:
    """As 'ZIP Code' and branch_code do, but not lines_of_code."""
    parts = [word for word in words(name) if not word.isdigit()]
    return bool(CODE_WORDS & set(parts[-1:])) and not {"of", "lines", "n", "num", "per"} & set(parts)


def name_says_date(name: str) -> bool:
    """As claim_date and paid_on do, but not sales_to_date."""
    parts = words(name)
    if parts[-2:] == ["to", "date"]:
        return False
    return bool(DATE_WORDS & {*parts[:1], *parts[-1:]}) or (len(parts) > 1 and parts[-1] in ("on", "at"))


def name_says_event(name: str) -> bool:
    """As 'filed' and contract_start do. That is a weaker sign of a date."""
    return bool(EVENT_WORDS & set(words(name)[-1:]))


def name_says_own_year(name: str) -> bool:
    """As fiscal_year and year_filed do, which date the row itself, but not model_year or year_built."""
    return set(words(name)) - EVENT_WORDS - KINDS_OF_YEAR in ({"year"}, {"yr"}, {"fy"})


def name_says_birth(name: str) -> bool:
    """As date_of_birth and DOB do."""
    return bool(BIRTH_WORDS & set(words(name)))
