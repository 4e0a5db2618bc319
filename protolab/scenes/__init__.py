"""Scenes: one episode of real pictures, small enough to watch and to tamper with."""
