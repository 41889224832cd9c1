"""Lesson pages: Markdown whose numbers, figures and worked solutions come from the solver."""

from solver.publish.lessons.site import Site, build_lessons, render_lessons

__all__ = ["Site", "build_lessons", "render_lessons"]
