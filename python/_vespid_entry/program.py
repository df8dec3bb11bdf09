"""The `vespid` command, which becomes the program inside the package."""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    package = find_spec("vespid")
    assert package is not None and package.submodule_search_locations is not None
    # An editable install has two folders: the source, and what was built.
    (folder,) = (f for f in package.submodule_search_locations if os.path.isdir(f"{f}/bin"))
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(f"{folder}/bin/vespid", sys.argv)
