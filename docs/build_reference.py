"""Build the manual's two reference pages, study-file.md and python.md, from the code."""

import argparse
import sys
from pathlib import Path

from builders import python_page, study_file_page

FOLDER = Path(__file__).parent
BUILDERS = {"study-file.md": study_file_page.build, "python.md": python_page.build}
# The second line stops ruff from reformatting the examples, which must stay as in the source.
NOTICE = """\
<!-- Built by `python docs/build_reference.py`. Edit the docstrings, not this page. -->
<!-- fmt: off -->"""


def main() -> None:
    """Write both pages or, with `--check`, fail if either differs from what would be written."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="Only compare; write nothing.")
    arguments = parser.parse_args()

    for name, build in BUILDERS.items():
        page = FOLDER / name
        text = f"{NOTICE}\n\n{build()}\n"
        if not arguments.check:
            page.write_text(text, encoding="utf-8")
        elif page.read_text(encoding="utf-8") != text:
            sys.exit(f"docs/{name} is out of date. Run: python docs/build_reference.py")


if __name__ == "__main__":
    main()
