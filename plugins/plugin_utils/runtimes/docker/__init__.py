"""The runtime `docker`: the toolbox as a Docker container."""

from pathlib import Path

# Its files of shell functions. Each says at its top what it is for.
CLEANUP = Path(__file__).with_name("cleanup.sh")
IMAGES = Path(__file__).with_name("images.sh")
LAYERS = Path(__file__).with_name("layers.sh")
LEFTOVERS = Path(__file__).with_name("leftovers.sh")
OBSERVE = Path(__file__).with_name("observe.sh")
PROXY = Path(__file__).with_name("proxy.sh")
READY = Path(__file__).with_name("ready.sh")
SURVEY = Path(__file__).with_name("survey.sh")
