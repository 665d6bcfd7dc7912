"""What a cell must be like to become part of a stored document."""

MAX_NAME = 200  # The most characters in a class's name or a document's id.


def tidy(cell: str) -> str:
    """Return the cell stripped, with Unix line ends and only characters that can be stored.

    A NUL becomes a space, because PostgreSQL refuses it. Half of a surrogate pair becomes a
    question mark, because UTF-8 cannot encode it.
    """
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    cell = cell.replace("\0", " ").strip()
    if cell.isascii():
        return cell
    return cell.encode(errors="replace").decode()
