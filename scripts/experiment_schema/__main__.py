"""Writes schemas/experiment.schema.json. `make docs` runs this."""

from .experiment import SCHEMA_FILE, schema_text

SCHEMA_FILE.write_text(schema_text())
