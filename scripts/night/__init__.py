"""The parts of scripts/nightly."""
