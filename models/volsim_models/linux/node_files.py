"""A node's files, as a fix or a driver may use them."""

from volsim_models.core.extension import helper
from volsim_models.linux import files
from volsim_models.linux.process import Process


class NodeFiles:
    """Go's os package. Each method raises Failure where that returns an error.

    Call one through `patiently` if its path is on a volume, where it could hang.
    """

    def __init__(self, process: Process) -> None:
        self._process = process

    @helper
    def exists(self, path: str) -> bool:
        """Says whether os.Stat finds the path."""
        return files.exists(self._process, path)

    @helper
    def read_dir(self, path: str) -> list[str]:
        """Gives the names in a folder, sorted; none if it is missing."""
        return files.entries(self._process, path)

    @helper
    def read(self, path: str) -> str:
        """os.ReadFile."""
        return self._process.read(path)

    @helper
    def write(self, path: str, text: str) -> None:
        """os.WriteFile."""
        if not isinstance(text, str):
            raise TypeError(f"a file holds text, and not {text!r:.40}")
        self._process.write(path, text)

    @helper
    def mkdir_all(self, path: str) -> None:
        """os.MkdirAll."""
        files.mkdir_all(self._process, path)

    @helper
    def remove(self, path: str) -> None:
        """os.Remove. A path that is missing is no error."""
        files.remove(self._process, path, missing_ok=True)

    @helper
    def remove_all(self, path: str) -> None:
        """os.RemoveAll, which crosses into mounts."""
        files.remove_all(self._process, path)
