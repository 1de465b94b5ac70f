"""Judging a student's working. The findings are data; `explaining` puts them into words."""
