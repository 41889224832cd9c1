from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Copy the bundled problems, sets and lessons to DIR."""
    from solver.catalogue import copy_examples

    kept = copy_examples(folder)
    for path in kept:
        click.echo(f"solver: {path}: kept your version", err=True)
    click.echo(f"The examples are in {folder}", err=True)
