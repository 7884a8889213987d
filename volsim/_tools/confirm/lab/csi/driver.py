"""The lab's driver as a program of its own, for testing --csi-driver. Its argument is its name."""

import os
import sys
from pathlib import Path

from volsim._tools.confirm.lab import settings
from volsim._tools.confirm.lab.csi import transport
from volsim._tools.confirm.lab.csi.proxy import LabDriver


def main(name: str) -> None:
    driver = LabDriver(settings.current().drivers[name], os.environ["NODE_NAME"])
    socket = Path(os.environ["CSI_ENDPOINT"].removeprefix("unix://"))
    server = transport.listen(socket, lambda method, request, _: driver.call(method, request))
    server.wait_for_termination()


if __name__ == "__main__":
    main(*sys.argv[1:])
