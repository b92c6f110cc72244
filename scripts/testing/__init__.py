"""The program behind `make test` and `make test-lab`. Start it with `python -m scripts.testing`."""
