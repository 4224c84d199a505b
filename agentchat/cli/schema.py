import json

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of design trees.

    \b
    Example:
      agentchat schema > design.schema.json
    """
    from agentchat.design.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))
