"""Where both programs of the desktop app start."""

import multiprocessing
import runpy
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).with_name("libraries")))
multiprocessing.freeze_support()

from singline.app.cli.main import main, window  # noqa: E402

sys.argv[0] = sys.executable
if sys.argv[1:3] == ["-P", "-m"]:  # Singline starts its child processes as it would start Python
    del sys.argv[:3]
    runpy.run_module(sys.argv[0], run_name="__main__")
elif Path(sys.executable).stem == "singline-window":
    window()
else:
    main()
