"""Simulated games for benchmarks, in a database that holds nothing else."""
