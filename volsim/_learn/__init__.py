"""Lessons: Markdown whose commands a student types, with goals and exercises that are graded."""
