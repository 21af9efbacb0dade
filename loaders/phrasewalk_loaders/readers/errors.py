"""Errors for well-formed files with nothing to load. A corrupt file raises plain `InputError`."""

from phrasewalk.errors import InputError
from phrasewalk_loaders.readers.records import RecordLocation, Skip

NO_LANGUAGE = "no language is named"
OTHER_LANGUAGES = "other languages than --langs names"


class UnusableFileError(InputError):
    """A file has nothing to load. In a directory or a zip, `skip` is reported instead."""

    def __init__(self, file_name: str, reason: str, hint: str) -> None:
        super().__init__(file_name, reason, hint)
        self.skip = Skip(reason, RecordLocation(file_name, 0))

    def __str__(self) -> str:
        return "{}: {}. {}".format(*self.args)


def build_no_language_error(file_name: str, hint: str = "") -> UnusableFileError:
    """Return the error for a file whose languages are unknown."""
    hint = hint or "Name them with --langs, as in --langs en,de, or in the file's name: en-de."
    return UnusableFileError(file_name, NO_LANGUAGE, hint)
