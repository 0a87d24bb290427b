"""The base of the records that stages hand to each other."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A frozen, typed record that can be stored as JSON and read back."""

    model_config = ConfigDict(
        frozen=True, ser_json_inf_nan="strings", validate_by_name=True, serialize_by_alias=True, protected_namespaces=()
    )
