"""Answers a test's Python expressions, in the way of the harness's class Answers."""

import base64
import json
import math
import sys

import pandas
import pyarrow
import pyarrow.csv
import pyarrow.dataset
from pyarrow.compute import field

SPELLINGS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def read(folder, kind, schema=None, where=None):
    """Reads a folder as one table. The filter goes to the reader, which prunes by it."""
    if kind in ("csv", "tsv"):
        kind = pyarrow.dataset.CsvFileFormat(
            pyarrow.csv.ParseOptions(delimiter="," if kind == "csv" else "\t", newlines_in_values=True),
            convert_options=pyarrow.csv.ConvertOptions(
                null_values=[""], strings_can_be_null=True, quoted_strings_can_be_null=False
            ),
        )
    return pyarrow.dataset.dataset(folder, format=kind, schema=schema).to_table(filter=where)


def plain(scalar):
    if not scalar.is_valid:
        return None
    kind = scalar.type
    if pyarrow.types.is_struct(kind):
        return [plain(scalar[i]) for i in range(kind.num_fields)]
    if pyarrow.types.is_map(kind):
        return {entry[0].as_py(): plain(entry[1]) for entry in scalar.values}
    if pyarrow.types.is_list(kind):
        return [plain(element) for element in scalar.values]
    if pyarrow.types.is_temporal(kind) or pyarrow.types.is_boolean(kind):
        # Python's own times have no nanoseconds.
        return scalar.cast(pyarrow.string()).as_py()
    value = scalar.as_py()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, float) and not math.isfinite(value):
        return SPELLINGS[str(value)]
    return str(value)


for line in sys.stdin:
    try:
        table = eval(json.loads(line))
        rows = range(0 if table is None else table.num_rows)
        answer = [[plain(column[row]) for column in table.columns] for row in rows]
    except Exception as failure:
        answer = repr(failure)
    print(json.dumps(answer), flush=True)
