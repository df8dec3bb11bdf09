"""Vespid's entry points. They lie outside `vespid`, so that they start without importing it."""
