"""Forecasts that a caption bears on."""
