"""The local app: a form for each kind, and previews of files."""

from solver.web.app import create_app

__all__ = ["create_app"]
