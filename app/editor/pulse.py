"""Whether PulseAudio has gone away. Qt goes on listing its devices, and aborts on opening one."""

import ctypes
import sys
from functools import cache

_NO_AUTOSPAWN = 1


def server_lost() -> bool:
    """Call it once when Qt first looks for devices: only a server that was there can be lost."""
    return _answered_at_first() and not _answers()


@cache
def _answered_at_first() -> bool:
    try:
        return sys.platform == "linux" and _answers()
    except OSError:  # no such library
        return False


def _answers() -> bool:
    pulse, pointer = ctypes.CDLL("libpulse.so.0"), ctypes.c_void_p
    for function in (pulse.pa_mainloop_new, pulse.pa_mainloop_get_api, pulse.pa_context_new):
        function.restype = pointer
    loop = pointer(pulse.pa_mainloop_new())
    context = pointer(pulse.pa_context_new(pointer(pulse.pa_mainloop_get_api(loop)), b"Singline"))
    connecting: bool = pulse.pa_context_connect(context, None, _NO_AUTOSPAWN, None) >= 0
    pulse.pa_context_disconnect(context)
    pulse.pa_context_unref(context)
    pulse.pa_mainloop_free(loop)
    return connecting
