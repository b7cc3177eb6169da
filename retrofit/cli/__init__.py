"""The `retrofit` command."""

import io
import os
import sys
from collections.abc import Sequence

from retrofit.cli.arguments import build_parser
from retrofit.errors import RetrofitError
from retrofit.utils.memory import is_out_of_memory


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # The console's encoding may lack a character.
        sys.stdout.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    try:
        from retrofit.cli import commands

        commands.run_command(arguments)
        sys.stdout.flush()
    except RetrofitError as error:
        print("retrofit:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("retrofit: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # As with `| head`. The redirect prevents a second error at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if is_out_of_memory(error):
            message = "out of memory. Free some memory, or read fewer words with --limit."
        elif isinstance(error, OSError):  # As when standard output is on a full disk.
            message = str(error)
        else:
            raise
        print("retrofit:", message, file=sys.stderr)
        return 1
    return 0
