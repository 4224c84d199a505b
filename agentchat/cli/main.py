"""The `agentchat` command: the chat, and the door to every other command."""

import atexit
import gc
import importlib
import os
import sys
from typing import Any

import click

from agentchat.cli import common
from agentchat.cli.common import EXIT_BAD_INPUT, complain
from agentchat.cli.encoding import allow_any_encoding
from agentchat.errors import AgentchatError
from agentchat.version import __version__

# Each has a module of its name in this package, and only the one that runs is imported.
COMMANDS = (
    *("ask", "generate", "tradeoff", "check", "bench", "parts", "evaluate", "fill", "export", "mcp"),
    *("screen", "report", "schema", "data"),
    *("finetune", "fit-flight", "fit-real", "train-router", "train-screener"),
)
EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        return getattr(importlib.import_module(f"agentchat.cli.{name}"), name)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Collecting garbage takes a fifth of the time to import torch, and a third of a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        allow_any_encoding()
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> None:
        # Our matrices are small, and workers share out the cores, so more threads would only wait.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes once more on exit, which would print a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(EXIT_BROKEN_PIPE)
        except (AgentchatError, OSError) as error:
            complain(str(error))
            ctx.exit(EXIT_BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            if os.environ.get("AGENTCHAT_DEBUG"):
                raise
            complain(f"{type(error).__name__}: {error} (AGENTCHAT_DEBUG=1 shows where)")
            ctx.exit(EXIT_BAD_INPUT)


@click.group(
    "agentchat",
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@common.resume_option
@common.world_option
@common.model_option
@common.fit_option
@common.router_option
@common.llm_option
@common.seed_option
@click.version_option(__version__)
@click.pass_context
def main(ctx: click.Context, resume: bool, **settings: Any) -> None:
    """Design drones by talking. With no command, this opens the chat.

    \b
    Examples:
      agentchat
      agentchat ask "give me a hexacopter with 150s hover"
    """
    if ctx.invoked_subcommand is not None:
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise AgentchatError("the chat needs a terminal; in a script, use `agentchat ask MESSAGE`")
    from agentchat.chat.assistant import Assistant
    from agentchat.ui.app import ChatApp

    app = ChatApp(Assistant(**settings), resume=resume)
    app.run()
    # Every turn is already saved, and a model that is still loading would hold up an orderly exit.
    sys.stdout.flush()
    os._exit(app.return_code or 0)
