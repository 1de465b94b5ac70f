"""Least squares: the problem, the normal equations, the routes to β, descent and statistics."""
