"""Results as short tables."""

from typing import Any

MOST_ROWS = 40


def one_line(text: str) -> str:
    """Spell out control characters, so that users' text cannot steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in " ".join(text.splitlines()))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.4g}"
    if isinstance(value, dict):
        return ", ".join(f"{_cell(key)}={_cell(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value[:MOST_ROWS])) + ", ..." * (len(value) > MOST_ROWS)
    return "-" if value is None else one_line(str(value))


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def table(result: dict[str, Any]) -> str:
    """Show single values as name and value, and each list of dictionaries as a table below."""
    pairs, below = [], []
    for name, value in result.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            rows = [list(value[0]), *(list(map(_cell, row.values())) for row in value[:MOST_ROWS])]
            below += ["", *_aligned(rows)]
            if len(value) > MOST_ROWS:
                below.append(f"... and {len(value) - MOST_ROWS:,} more; --json gives them all")
        else:
            pairs.append([name.replace("_", " "), _cell(value)])
    return "\n".join(_aligned(pairs) + below)
