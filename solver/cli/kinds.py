import click


@click.command()
@click.argument("kind", required=False)
def command(kind: str | None) -> None:
    """List the kinds of problem, or one kind's inputs, options and answers."""
    from solver.catalogue import list_kinds

    click.echo(list_kinds(kind))
