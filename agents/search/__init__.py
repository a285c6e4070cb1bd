"""Determinized search, and exact solvers for endings."""
