"""What `singline doctor` has to say of one thing."""

from enum import StrEnum
from typing import NamedTuple


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # something optional is absent
    FAULT = "fault"


class Check(NamedTuple):
    subject: str
    health: Health
    found: str
    fix: str = ""
