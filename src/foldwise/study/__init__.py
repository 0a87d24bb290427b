"""The study file: its keys, its defaults and the configurations that it asks for."""
