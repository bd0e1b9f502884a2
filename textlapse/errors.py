"""The faults that textlapse reports. Each message is one line that names the cause and the way out."""


class TextlapseError(Exception):
    """A fault that the user can act on."""


class InputError(TextlapseError):
    """A video, text, plan or option that cannot be used. Trying again will not help."""


class DownloadError(TextlapseError):
    """A model could not be fetched. Trying again may help."""
