"""Quizzes for learning platforms: one pool of questions for each problem of a set.

Each platform is a module with `FILE`, `item(question)` and `package(title, pools)`.
"""

from solver.publish.lms import canvas, moodle

PLATFORMS = {"moodle": moodle, "canvas": canvas}
